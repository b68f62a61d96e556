// An override outlives its run in a file named for its subject, sealed with the audit key so that none can be forged.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../common/hash.ts';
import type { Folders } from '../../config/folders.ts';
import { obtainKey, readKey, sign } from '../../record/audit/key.ts';
import { readStored, writeError, writeStored } from '../../record/files.ts';
import type { Override } from '../decision.ts';
import type { RunStart } from '../events.ts';

type Scope = Pick<RunStart, 'kind' | 'request' | 'subject' | 'rules' | 'imported'>;

/** The override that an earlier run of this kind and preset left on this exact subject. */
export async function standingOverride(folders: Folders, run: Scope): Promise<Override | null> {
  const stored = readStored<{ override: Override; seal: string }>(pathOf(folders, run));
  const key = stored && readKey(folders);
  return stored && key && stored.seal === sealOf(key, run, stored.override) ? stored.override : null;
}

/** Null lifts it. */
export async function setStandingOverride(folders: Folders, run: Scope, override: Override | null): Promise<void> {
  const path = pathOf(folders, run);
  try {
    if (override) writeStored(path, { override, seal: sealOf(await obtainKey(folders), run, override) });
    else rmSync(path, { force: true });
  } catch (error) {
    throw writeError(error, path);
  }
}

function sealOf(key: string, run: Scope, override: Override): string {
  return sign(key, JSON.stringify(['override', nameOf(run), override]));
}

function pathOf(folders: Folders, run: Scope): string {
  return join(folders.stateFolder, 'overrides', `${nameOf(run)}.json`);
}

/** A question has no content but its request. */
function nameOf({ kind, request, subject, rules, imported }: Scope): string {
  // A file can name any subject.
  if (imported) return imported.digest;
  return digest([kind, rules.preset?.name ?? null, subject.id, subject.kind === 'question' ? request : null]);
}
