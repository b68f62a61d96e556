import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { CouncilError, messageOf } from '../../../common/errors.ts';
import { digest } from '../../../common/hash.ts';
import { parseYamlFile } from '../../../config/yaml/file.ts';
import type { RunContext } from '../../../engine/context.ts';
import type { Adr } from '../../../findings/finding.ts';
import { appendAudit } from '../../../record/audit/audit.ts';
import { namesIn, readText } from '../../../record/files.ts';
import { whoActs } from '../../../record/identity.ts';
import { decodeText } from '../../../subject/content.ts';
import { parseCorpus, type Sample } from './corpus.ts';

const MANIFEST = z.object({
  format: z.literal(1),
  labels: z.string(),
  sha256: z.record(z.string(), z.string()),
  amendments: z.array(z.unknown()),
});

const RESTORE = 'Restore the corpus, from git or by installing council again.';

export interface Corpus {
  samples: Sample[];
  /** Names this exact corpus in the audit chain. */
  digest: string;
  /** The fixtures that this run's ADR locked anew. */
  amended: string[];
}

/** The corpus, if it is the one that the manifest locks. With an ADR, the manifest is amended to fit. */
export async function openCorpus(
  folder: string,
  adr: Adr | undefined,
  { folders, world }: RunContext,
): Promise<Corpus> {
  const path = join(folder, 'manifest.json');
  const stored = readText(path);
  if (stored === null) throw new CouncilError(`The corpus has no manifest at ${path}.`, RESTORE);
  const manifest = parseYamlFile(path, stored, MANIFEST);
  const files = readFixtures(folder);
  const sha256 = Object.fromEntries(
    [...files].map(([name, text]) => [name, createHash('sha256').update(text).digest('hex')]),
  );
  const changed = Object.keys({ ...manifest.sha256, ...sha256 }).filter(
    (name) => manifest.sha256[name] !== sha256[name],
  );
  if (changed.length > 0 && !adr) {
    throw new CouncilError(
      `The corpus in ${folder} differs from its manifest: ${changed.join(', ')}. No seat was asked.`,
      `${RESTORE} To amend it, write down why and name that file with --adr FILE.`,
    );
  }
  const corpus = { samples: parseCorpus(files), digest: digest(sha256), amended: changed };
  if (changed.length === 0) return corpus;

  // Audited first, so that no amendment can take effect unrecorded.
  const by = await whoActs(folders);
  await appendAudit(folders, { action: 'corpus_amendment', run: null, corpus: corpus.digest, changed, adr, by }, world);
  const amendments = [...manifest.amendments, { at: new Date(world.now()).toISOString(), changed, adr }];
  try {
    writeFileSync(path, `${JSON.stringify({ ...manifest, sha256, amendments }, null, 2)}\n`);
  } catch (error) {
    throw new CouncilError(`Cannot amend ${path}: ${messageOf(error)}.`, 'Make it writable, and run again.');
  }
  return corpus;
}

/** Line endings are no amendment: a checkout may change them. */
function readFixtures(folder: string): Map<string, string> {
  const names = namesIn(folder).filter((name) => name.endsWith('.yaml'));
  return new Map(
    names.sort().map((name) => [name, decodeText(readFileSync(join(folder, name))).replaceAll('\r\n', '\n')]),
  );
}
