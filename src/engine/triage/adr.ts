import { createHash } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import { relative, resolve, sep } from 'node:path';
import { CouncilError } from '../../common/errors.ts';
import { isAtLeast } from '../../common/severity.ts';
import { oneLine } from '../../common/text.ts';
import type { Folders } from '../../config/folders.ts';
import type { Adr } from '../../findings/finding.ts';
import type { Decision } from '../decision.ts';
import type { TriageIntent } from '../intents.ts';
import type { RunState } from '../state.ts';

/** Whether the intent would lift or weaken a block that only a written rebuttal may. */
export function needsAdr({ findings }: RunState, decision: Decision | null, intent: TriageIntent): boolean {
  const guarded = decision?.needsAdr;
  if (!guarded || !('reason' in intent)) return false;
  if (intent.type === 'override') return guarded.outcome && intent.outcome === 'pass';
  const finding = findings.find(({ id }) => id === intent.finding);
  if (!finding || !guarded.findings.includes(finding.id)) return false;
  return intent.type === 'dismiss' || !isAtLeast(intent.severity, finding.severity);
}

export function requireAdr(state: RunState, decision: Decision, intent: TriageIntent): void {
  if ('adr' in intent && intent.adr !== undefined) return;
  if (needsAdr(state, decision, intent)) throw missingAdr('finding' in intent ? intent.finding : 'This');
}

export function missingAdr(what: string): CouncilError {
  return new CouncilError(
    `${what} is a block by the rail's peer, with evidence, so only a written rebuttal lifts it.`,
    'Write down why it is wrong or acceptable, and name that file with --adr FILE.',
  );
}

/** The rebuttal at this path, if one is named. */
export async function readAdr({ cwd, repository }: Folders, path: string | undefined): Promise<Adr | undefined> {
  if (path === undefined) return undefined;
  const file = resolve(cwd, path);
  const bytes = await stat(file)
    .then((stats) => (stats.isFile() ? readFile(file) : null))
    .catch(() => null);
  if (!bytes?.toString().trim()) {
    throw new CouncilError(
      `The ADR ${oneLine(path, 200)} is ${bytes ? 'empty' : 'not a file that can be read'}.`,
      'Write the rebuttal first, then name its file.',
    );
  }
  return {
    path: relative(repository?.root ?? cwd, file).replaceAll(sep, '/'),
    sha256: createHash('sha256').update(bytes).digest('hex'),
  };
}
