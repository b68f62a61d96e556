import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Folders } from '../config/folders.ts';
import { tryGit } from '../git/run.ts';
import { namesIn } from '../record/files.ts';
import { tryLock } from '../record/lock.ts';
import { forgetLostTrees } from '../subject/checkout/fresh-tree.ts';
import { clearUnfinished } from './create.ts';
import { recordOf, worktreeFolder } from './worktree.ts';

/** Removes the trees that a killed command left half made. No builder has seen them, so they hold no work. */
export async function removeAbandonedTrees(folders: Folders): Promise<void> {
  if (!folders.repository) return;
  forgetLostTrees(folders);
  const home = dirname(worktreeFolder(folders, 'any'));
  for (const folder of namesIn(home).map((name) => join(home, name))) {
    // One that is being removed did hold work, and its branch may be meant to stay.
    const release = !folder.endsWith('.removed') && existsSync(join(folder, '.git')) ? tryLock(`${folder}.lock`) : null;
    try {
      if (!release || existsSync(recordOf(folder))) continue;
      const branch = await tryGit(folder, ['symbolic-ref', '-q', '--short', 'HEAD']);
      await clearUnfinished(folders.repository.root, folder, branch ?? undefined);
    } finally {
      release?.();
    }
  }
}
