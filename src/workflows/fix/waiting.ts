import type { Work } from '../../builders/read-work.ts';
import type { Folders } from '../../config/folders.ts';
import type { RunState } from '../../engine/state.ts';
import { readRun } from '../../engine/store/store.ts';
import type { RecordSite } from '../../record/journal.ts';
import { readSummary } from '../../record/runs.ts';
import { withSecretsOf } from '../../subject/secrets/scope.ts';
import { fixWorktree, type Patch, patchOf } from './patch.ts';
import { fixesOf, readReview } from './stored.ts';

/** A patch with all that the user needs to decide on it. */
export interface WaitingPatch {
  patch: Patch;
  /** The whole of it, with the files that are taken already. */
  work: Work;
  /** The builder's run. */
  fix: RunState;
  review: RunState;
}

/** The run for which a builder's work waits: this one, or the source of the fix that this run is or reviews. */
export function sourceWithWork({ id, parent }: RunState, folders: Folders): string | null {
  if (!folders.repository) return null;
  const above = parent === null ? null : readSummary(folders, parent)?.parent;
  return [id, parent, above].find((run) => run && fixWorktree(folders, run)) ?? null;
}

/** The patch as seen from its source, its fix or its review. Until that review has finished, only from there. */
export async function findPatch(state: RunState, site: RecordSite): Promise<WaitingPatch | null> {
  const { folders } = site;
  const source = sourceWithWork(state, folders);
  if (source === null) return null;
  const worktree = fixWorktree(folders, source);
  const [fix] = fixesOf(folders, source, source);
  const stored = fix && (await readReview(fix.id, folders))?.state;
  if (!worktree || !fix || !stored) return null;
  const isOwn = stored.id === state.id;
  if (!isOwn && !([source, fix.id].includes(state.id) && stored.status === 'finished')) return null;
  return withSecretsOf(state.subject, async () => {
    const patch = await patchOf(worktree, source, site);
    const review = isOwn ? state : stored;
    return patch && { patch, work: await patch.read(), fix: readRun(folders, fix.id).state, review };
  });
}
