import { existsSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Folders } from '../../config/folders.ts';
import { scratchFolder } from '../../process/scratch.ts';
import { onShutdown } from '../../process/shutdown.ts';
import { startWatchdog } from '../../process/watchdog.ts';
import { namesIn, readText } from '../../record/files.ts';
import { fetchSurroundings } from '../unfetched.ts';
import { checkOutSnapshot, type TreeAtHead } from '../workspace/checkout.ts';
import { openSnapshotObjects } from '../workspace/stored-tree.ts';

// Git names its record of a worktree after the folder.
const NAME = 'council-checks';

/** Runs `work` in a worktree that holds the tree and nothing else, and is gone afterwards. */
export async function withFreshTree<T>(
  snapshot: TreeAtHead,
  folders: Folders,
  work: (folder: string) => Promise<T>,
): Promise<T> {
  startWatchdog();
  forgetLostTrees(folders);
  const absent = await fetchSurroundings(openSnapshotObjects(folders), snapshot.tree).catch(() => []);
  const checkout = await checkOutSnapshot({ snapshot }, folders, scratchFolder(NAME), absent);
  const forget = onShutdown(() => checkout.remove());
  try {
    return await work(checkout.folder);
  } finally {
    forget();
    // A folder that will not go must not cost the results.
    await checkout.remove().catch(() => {});
  }
}

/** After a kill the watchdog removes the folder, but git still lists the worktree. The user's own are left alone. */
export function forgetLostTrees({ repository }: Folders): void {
  if (!repository) return;
  const records = join(repository.commonDir, 'worktrees');
  for (const name of namesIn(records).filter((one) => one.startsWith(`${NAME}-`))) {
    const gitFile = readText(join(records, name, 'gitdir'))?.trim();
    if (gitFile && !existsSync(dirname(resolve(records, name, gitFile)))) {
      rmSync(join(records, name), { recursive: true, force: true });
    }
  }
}
