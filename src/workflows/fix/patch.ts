import { readPatch } from '../../builders/changes.ts';
import { applyWork } from '../../builders/deliver.ts';
import { removeWorktree } from '../../builders/remove.ts';
import { findWorktree, headOf, type Worktree } from '../../builders/worktree.ts';
import { CouncilError } from '../../common/errors.ts';
import type { Folders } from '../../config/folders.ts';
import { appendAudit } from '../../record/audit/audit.ts';
import { whoActs } from '../../record/identity.ts';
import type { RecordSite } from '../../record/journal.ts';
import { holderOf, tryLock } from '../../record/lock.ts';
import { pathsOf } from '../../record/runs.ts';
import { maskSecrets } from '../../subject/secrets/scan.ts';

/** A builder's finished work, which waits in its worktree for the user's word. */
export interface Patch {
  commit: string;
  /** For reading: secrets are masked, and it is untrusted. */
  text: string;
  /** Brings it into the user's files, uncommitted, and gives the paths that changed. */
  apply(): Promise<string[]>;
  discard(): Promise<void>;
}

export function worktreeName(run: string): string {
  return `${run}-fix`;
}

/** The worktree of a fix for this run that was begun and neither applied nor discarded. */
export function fixWorktree(folders: Folders, run: string): Worktree | null {
  return findWorktree(folders, worktreeName(run));
}

/** Makes the caller the only one at work on a run's fix, in this process or any other. Gives the way to let go. */
export function holdFix(folders: Folders, run: string): () => void {
  const lock = `${pathsOf(folders, run).lock}.fix`;
  const release = tryLock(lock);
  if (release) return release;
  throw new CouncilError(
    `Run ${run} is being fixed already, in process ${holderOf(lock)}.`,
    'Wait for that fix, or end it. `council fix` then shows its patch, or goes on with it.',
  );
}

/** Throws the builder's work away, finished or not. */
export async function discardFix(worktree: Worktree, run: string, folders: Folders): Promise<void> {
  const release = holdFix(folders, run);
  await removeWorktree(worktree, { discard: true }).finally(release);
}

/** Null until the builder has committed something. */
export async function patchOf(worktree: Worktree, run: string, { folders, world }: RecordSite): Promise<Patch | null> {
  const commit = await headOf(worktree);
  if (commit === worktree.start) return null;
  const diff = await readPatch(worktree, worktree.start, commit);
  return {
    commit,
    text: await maskSecrets(diff.toString()),
    async apply() {
      const release = holdFix(folders, run);
      try {
        const paths = await applyWork(worktree, commit, { folders, world, run });
        await appendAudit(folders, { action: 'fix', run, by: await whoActs(folders), commit, paths }, world);
        await removeWorktree(worktree);
        return paths;
      } finally {
        release();
      }
    },
    discard: () => discardFix(worktree, run, folders),
  };
}
