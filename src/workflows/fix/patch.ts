import { listChanged, readPatch } from '../../builders/changes.ts';
import { applyWork, partOfWork } from '../../builders/deliver.ts';
import type { Work } from '../../builders/read-work.ts';
import { readWork } from '../../builders/read-work.ts';
import { removeWorktree } from '../../builders/remove.ts';
import { deliveredOf, findWorktree, headOf, openGit, type Worktree } from '../../builders/worktree.ts';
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
  /** What still waits, for reading: secrets are masked, and it is untrusted. */
  text: string;
  /** The paths that the user has, and the others. */
  taken: string[];
  waiting: string[];
  /** All of it, file by file. */
  read(): Promise<Work>;
  /** Brings these paths, or all that wait, into the user's files, uncommitted. */
  apply(paths?: readonly string[]): Promise<{ changed: string[]; waiting: string[] }>;
  discard(): Promise<void>;
}

export const PART_UNREVIEWED = 'The patch was reviewed as a whole. A part of it was not reviewed by itself.';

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
  const [sealed, delivered] = await Promise.all([openGit(worktree), deliveredOf(worktree)]);
  const pathsBetween = async (from: string, to: string): Promise<string[]> =>
    (await listChanged(sealed, from, to)).map(({ path }) => path);
  const [diff, taken, waiting] = await Promise.all([
    readPatch(worktree, delivered, commit),
    pathsBetween(worktree.start, delivered),
    pathsBetween(delivered, commit),
  ]);
  return {
    commit,
    text: await maskSecrets(diff.toString()),
    taken,
    waiting,
    read: () => readWork(worktree, worktree.start, commit, folders),
    async apply(chosen) {
      const release = holdFix(folders, run);
      try {
        const part = chosen ? await partOfWork(worktree, commit, chosen) : commit;
        const left = await pathsBetween(part, commit);
        const paths = await applyWork(worktree, left.length > 0 ? part : commit, { folders, world, run });
        const entry = { action: 'fix', run, by: await whoActs(folders), commit, paths };
        await appendAudit(folders, left.length > 0 ? { ...entry, waiting: left } : entry, world);
        if (left.length === 0) await removeWorktree(worktree);
        return { changed: paths, waiting: left };
      } finally {
        release();
      }
    },
    discard: () => discardFix(worktree, run, folders),
  };
}
