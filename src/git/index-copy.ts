import {
  copyFileSync,
  existsSync,
  mkdirSync,
  realpathSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { scratchFolder } from '../process/scratch.ts';
import { type DirtyPath, fileIn } from './dirty.ts';
import { inertEnvironment, type ObjectStore } from './objects.ts';
import { git } from './run.ts';

/** Runs `work` on a private copy of the index, with hooks and filters off. */
export async function withIndexCopy<T>(store: ObjectStore, work: (copy: ObjectStore) => Promise<T>): Promise<T> {
  const folder = scratchFolder('index');
  const [source, copy] = [indexFile(store), join(folder, 'index')];
  if (existsSync(source)) {
    // Git trusts the entries that are older than the index, so a newer copy would hide an edit of the same second.
    const { atime, mtime } = statSync(source);
    copyFileSync(source, copy);
    utimesSync(copy, atime, mtime);
  }
  try {
    return await work({
      ...store,
      env: { ...store.env, ...(await inertEnvironment(store.root)), GIT_INDEX_FILE: copy },
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Brings `paths` up to date in the copy, and gives the tree that it then holds. */
export async function writeTree({ root, gitDir, env }: ObjectStore, paths: DirtyPath[] = []): Promise<string> {
  const update = async (flags: string[], taken: DirtyPath[], folder = root): Promise<void> => {
    if (taken.length === 0) return;
    const input = Buffer.concat(taken.flatMap(({ bytes }) => [bytes, Buffer.of(0)]));
    const located = { ...env, GIT_DIR: gitDir, GIT_WORK_TREE: folder };
    await git(folder, ['update-index', ...flags, '-z', '--stdin'], { env: located, input });
  };
  const deleted = paths.filter(({ state }) => state === 'deleted');
  const plain = paths.filter(({ state, cleaned }) => state !== 'deleted' && !cleaned);
  const filtered = paths.filter(({ cleaned }) => cleaned);
  await update(['--force-remove'], deleted);
  await update(['--add', '--remove', '--replace'], plain);
  if (filtered.length > 0) {
    // Git takes them from a folder of their own, and still decides on line ends and modes.
    const folder = scratchFolder('cleaned');
    for (const { bytes, cleaned } of filtered) {
      mkdirSync(fileIn(folder, bytes.subarray(0, bytes.lastIndexOf('/') + 1)), { recursive: true });
      writeFileSync(fileIn(folder, bytes), cleaned ?? '', { mode: statSync(fileIn(root, bytes)).mode });
    }
    await update(['--add', '--replace'], filtered, folder);
    rmSync(folder, { recursive: true, force: true });
  }
  // Git would otherwise fetch what a partial clone lacks.
  return git(root, ['write-tree', '--missing-ok'], { env });
}

// `git commit -a` shows its hooks an index of its own. One inherited from another worktree's hook is not ours.
function indexFile({ root, gitDir }: ObjectStore): string {
  const named = resolve(root, process.env.GIT_INDEX_FILE || join(gitDir, 'index'));
  return existsSync(named) && realpathSync(dirname(named)) === realpathSync(gitDir) ? named : join(gitDir, 'index');
}
