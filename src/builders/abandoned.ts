import { existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CouncilError } from '../common/errors.ts';
import type { Folders } from '../config/folders.ts';
import { tryGit } from '../git/run.ts';
import { namesIn, readStored } from '../record/files.ts';
import { tryLock } from '../record/lock.ts';
import { isLocked, pathsOf, readSummary } from '../record/runs.ts';
import { forgetLostTrees } from '../subject/checkout/fresh-tree.ts';
import { clearUnfinished } from './create.ts';
import { removeWorktree } from './remove.ts';
import type { Worktree } from './worktree.ts';
import { recordOf, worktreeFolder } from './worktree.ts';

/** Removes the worktrees that killed commands left behind: half made, half removed, or never entered in their run. */
export async function removeAbandonedTrees(folders: Folders, runsInUse: ReadonlySet<string>): Promise<void> {
  if (!folders.repository) return;
  const { root } = folders.repository;
  forgetLostTrees(folders);
  const home = dirname(worktreeFolder(folders, 'any'));
  for (const name of new Set(namesIn(home).map((entry) => entry.replace(/\..*/, '')))) {
    const folder = join(home, name);
    // A worktree's name begins with the id of the run that it is for.
    const [run = ''] = name.split('-');
    const release = isLocked(folders, run) ? null : tryLock(`${folder}.lock`);
    if (!release) continue;
    try {
      const worktree = readStored<Worktree>(recordOf(folder), folders.moves);
      if (!worktree) await clearRemains(root, folder);
      else if (!runsInUse.has(run)) await removeUnclaimed(worktree, run, folders);
    } finally {
      release();
    }
  }
}

async function clearRemains(root: string, folder: string): Promise<void> {
  // One that was being removed did hold work, and its branch may be meant to stay.
  rmSync(`${folder}.removed`, { recursive: true, force: true, maxRetries: 3 });
  const isCheckout = existsSync(join(folder, '.git'));
  const branch = isCheckout ? await tryGit(folder, ['symbolic-ref', '-q', '--short', 'HEAD']) : null;
  await clearUnfinished(root, folder, branch ?? undefined);
}

async function removeUnclaimed(worktree: Worktree, run: string, folders: Folders): Promise<void> {
  // No builder has seen the worktree of a run that was reserved and never stored. In any other, work stays.
  const discard = existsSync(pathsOf(folders, run).folder) && readSummary(folders, run) === null;
  try {
    await removeWorktree(worktree, { discard });
  } catch (error) {
    if (!(error instanceof CouncilError)) throw error;
  }
}
