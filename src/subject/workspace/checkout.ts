import { mkdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import type { Folders } from '../../config/folders.ts';
import { inertEnvironment } from '../../git/objects.ts';
import { git, tryGit } from '../../git/run.ts';
import type { Snapshot } from '../subject.ts';
import { openSnapshotObjects, snapshotGone } from './stored-tree.ts';

/** A frozen tree, and the commit of the user's repository that it goes with. */
export type TreeAtHead = Pick<Snapshot, 'head' | 'tree'>;

export interface Checkout {
  folder: string;
  /** Recorded before anything else runs there, as the folder's own `.git` file can be rewritten. */
  gitDir: string;
  remove(): Promise<void>;
}

/**
 * A worktree in `folder` (new or empty) with the frozen tree, unmasked. Its HEAD is detached at the subject's newest
 * commit, and uncommitted work is uncommitted there too. Before the first commit it is a repository of its own.
 */
export async function checkOutSnapshot(
  { snapshot }: { snapshot: TreeAtHead },
  folders: Folders,
  folder: string,
  /** Files to do without, as a sparse checkout does. */
  absent: string[] = [],
): Promise<Checkout> {
  const { head, tree } = snapshot;
  const { root, env: objects } = openSnapshotObjects(folders);
  if ((await tryGit(root, ['cat-file', '-e', tree], { env: objects })) === null) throw snapshotGone();
  const whole = { 'core.sparseCheckout': 'false' };
  const outer = { env: await inertEnvironment(root, whole) };

  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (head) await git(root, ['worktree', 'add', '-q', '--detach', '--no-checkout', folder, head], outer);
  else await git(folder, ['init', '-q', '--template=', `--object-format=${tree.length === 40 ? 'sha1' : 'sha256'}`]);
  const gitDir = await git(folder, ['rev-parse', '--absolute-git-dir']);
  const remove = async (): Promise<void> => {
    for (const path of [folder, gitDir]) await rm(path, { recursive: true, force: true, maxRetries: 3 });
  };
  try {
    // Asked again, as a conditional include may give the new worktree other filters.
    const env = { ...objects, ...(await inertEnvironment(folder, whole)) };
    await git(folder, ['read-tree', '--reset', ...(absent.length > 0 ? [] : ['-u']), tree], { env });
    if (absent.length > 0) {
      await git(folder, ['update-index', '--skip-worktree', '-z', '--stdin'], { env, input: `${absent.join('\0')}\0` });
      await git(folder, ['checkout-index', '--all', '--index'], { env });
    }
    // The index must not name objects that only council's own folder holds.
    await git(folder, ['read-tree', ...(head ? ['--reset', head] : ['--empty'])], { env });
  } catch (error) {
    await remove();
    throw error;
  }
  return { folder, gitDir, remove };
}
