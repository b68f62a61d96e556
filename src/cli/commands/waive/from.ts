import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import * as z from 'zod';
import { CouncilError, messageOf } from '../../../common/errors.ts';
import { SEVERITIES } from '../../../common/severity.ts';
import { oneLine } from '../../../common/text.ts';
import { realWorld } from '../../../common/world.ts';
import type { Folders } from '../../../config/folders.ts';
import type { Outcome } from '../../../engine/decision.ts';
import { missingAdr, readAdr } from '../../../engine/triage/adr.ts';
import { editWaivers } from '../../../engine/triage/waiver.ts';
import { saveWaiver } from '../../../findings/waivers/file.ts';
import { waiverFor } from '../../../findings/waivers/waivers.ts';
import { appendAudit } from '../../../record/audit/audit.ts';
import { requireFormat } from '../../../record/files.ts';
import { whoActs } from '../../../record/identity.ts';

export interface Waived {
  run: string;
  /** Null without the stored run, from which alone it can be computed. */
  outcome: Outcome | null;
  waived: { id: string; title: string }[];
  notes?: string[];
}

export interface Grounds {
  reason: string;
  adr?: string;
}

const text = z.string();
const citation = { path: text.nullable(), line: z.number().nullable(), quote: text.nullable() };
const wording = { title: text, detail: text, dimension: text };
const site = z.object({ scope: text, around: text, copies: z.enum(['none', 'file', 'scope']) }).optional();

const findingSchema = z.object({
  ...wording,
  id: text,
  fingerprint: text,
  duplicate_of: text.nullish(),
  status: text,
  severity: z.enum(SEVERITIES),
  sources: z.array(z.object({ severity: z.enum(SEVERITIES) })).optional(),
  evidence: z
    .object({
      ...citation,
      state: z.enum(['holds', 'outside', 'failed', 'uncited']),
      end_line: z.number().nullable(),
      side: z.enum(['new', 'old']),
      problem: text.nullable(),
      excerpt: z.array(z.object({ number: z.number(), mark: z.enum([' ', '+', '-']), text, cited: z.boolean(), site })),
    })
    .transform(({ end_line, ...evidence }) => ({ ...evidence, endLine: end_line })),
  floor: z
    .object({
      ...citation,
      ...wording,
      check: z.enum(['secret', 'conflict-marker', 'forbidden-pattern', 'command']),
      digest: text,
    })
    .nullable(),
});

const resultSchema = z.object({
  run: text,
  subject: z.object({ id: text }),
  findings: z.array(findingSchema),
  needs_adr: z.array(text).default([]),
});

/** Dismisses findings of a run whose record is gone, such as a CI runner's, from its JSON result alone. */
export async function waiveFromResult(
  folders: Folders,
  file: string,
  ids: string[],
  grounds: Grounds,
): Promise<Waived> {
  const { run, subject, findings, needs_adr } = await readResult(file);
  const { reason } = grounds;
  const adr = await readAdr(folders, grounds.adr);
  const guarded = ids.find((id) => needs_adr.includes(id));
  if (guarded && !adr) throw missingAdr(guarded);
  const folded = findings.flatMap(({ id, duplicate_of }) => (duplicate_of && ids.includes(duplicate_of) ? id : []));
  const chosen = [...new Set([...ids, ...folded])].map((id) => {
    const finding = findings.find((candidate) => candidate.id === id);
    if (finding) return finding;
    const known = findings.map((candidate) => candidate.id).join(', ') || 'none';
    throw new CouncilError(`${file} has no finding ${oneLine(id, 40)}.`, `Its findings: ${oneLine(known, 200)}.`);
  });
  const by = await whoActs(folders);
  for (const finding of chosen) {
    const { id, fingerprint, title, status, severity, evidence } = finding;
    const waiver = waiverFor(finding, subject, { reason, by, at: realWorld.now(), adr });
    const change = { before: { status, severity }, after: { status: 'waived', severity } };
    const entry = {
      action: 'dismiss',
      run,
      by,
      reason,
      adr,
      finding: id,
      fingerprint,
      title,
      path: evidence.path,
      ...change,
    };
    await editWaivers(
      folders,
      (root) => saveWaiver(root, waiver),
      () => appendAudit(folders, entry, realWorld),
    );
  }
  return { run, outcome: null, waived: chosen.map(({ id, title }) => ({ id, title })) };
}

async function readResult(file: string): Promise<z.infer<typeof resultSchema>> {
  try {
    const json: unknown = JSON.parse(
      new TextDecoder().decode(await (file === '-' ? buffer(process.stdin) : readFile(file))),
    );
    requireFormat(z.object({ format: z.number() }).parse(json).format, file);
    return resultSchema.parse(json);
  } catch (error) {
    if (error instanceof CouncilError) throw error;
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new CouncilError(
      `Cannot read ${file} as a council's result: ${oneLine(cause, 200)}`,
      'Name a file that --format json or --output json=FILE wrote.',
    );
  }
}
