import { existsSync, renameSync, rmSync } from 'node:fs';
import { CouncilError } from '../common/errors.ts';
import { count } from '../common/text.ts';
import { listChanged, readChanges } from './changes.ts';
import { sealGit } from './sealed-git.ts';
import { deliveredOf, headOf, openGit, recordOf, tipOf, type Worktree } from './worktree.ts';

export interface Removal {
  /** Leaves the branch, so that its commits need not be merged. */
  keepBranch?: boolean;
  /** Throws the work away. Only on the user's word. */
  discard?: boolean;
}

/** Removes a worktree and its branch, unless work would be lost. Run again after any failure, it finishes the job. */
export async function removeWorktree(worktree: Worktree, { keepBranch, discard }: Removal = {}): Promise<void> {
  const { folder, gitDir, root, branch } = worktree;
  const isBranchKept = keepBranch === true && branch !== null;
  const isRegistered = existsSync(gitDir);
  if (!discard && existsSync(folder)) await requireCommitted(worktree);
  if (!discard && isRegistered && !isBranchKept) await requireDelivered(worktree);

  // Renamed first, since a folder that is half deleted would look like uncommitted work.
  const doomed = `${folder}.removed`;
  if (existsSync(folder)) renameSync(folder, doomed);
  rmSync(recordOf(folder), { force: true });
  for (const path of [doomed, gitDir]) rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  if (branch === null || isBranchKept) return;
  // Without its git folder, only a merge says that a branch was delivered. Git also keeps one that is checked out.
  const force = isRegistered || discard ? ['--force'] : [];
  await (await sealGit(root)).attempt(['branch', '--delete', ...force, '--', branch]);
}

async function requireCommitted(worktree: Worktree): Promise<void> {
  const { files } = await readChanges(worktree, tipOf(worktree));
  if (files.length === 0) return;
  throw new CouncilError(
    `The builder's worktree holds ${count(files.length, 'uncommitted file')}, so it was kept.`,
    `Commit or undo the changes in ${worktree.folder}, and run again.`,
  );
}

async function requireDelivered(worktree: Worktree): Promise<void> {
  const sealed = await openGit(worktree);
  const head = await headOf(worktree);
  if ((await listChanged(sealed, await deliveredOf(worktree), head)).length === 0) return;
  const holders = await sealed.text(['for-each-ref', '--format=%(refname)', '--contains', head, 'refs/heads']);
  if (holders.split('\n').some((ref) => ref !== '' && ref !== tipOf(worktree))) return;
  throw new CouncilError(
    `The builder's work in ${worktree.folder} is not merged, so it was kept.`,
    `Merge ${worktree.branch ?? head.slice(0, 12)} or apply its patch, and run again.`,
  );
}
