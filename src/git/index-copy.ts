import { copyFileSync, existsSync, realpathSync, rmSync, statSync, utimesSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { scratchFolder } from '../process/scratch.ts';
import { inertEnvironment, type ObjectStore } from './objects.ts';
import { git, gitBytes, splitFields } from './run.ts';

/** A path of the checkout that differs from the index. */
export interface DirtyPath {
  path: string;
  /** The name's own bytes, which need not be UTF-8. */
  bytes: Buffer;
  state: 'untracked' | 'deleted' | 'modified' | 'conflicted';
}

const CONFLICTED = /U|AA|DD/;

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

export async function listDirty({ root, env }: ObjectStore): Promise<DirtyPath[]> {
  const args = ['status', '--porcelain', '-z', '--untracked-files=all', '--no-renames', '--ignore-submodules=dirty'];
  const entries = splitFields((await gitBytes(root, args, { env })).toString('latin1'));
  return entries
    .filter((entry) => entry[1] !== ' ')
    .map((entry) => {
      const bytes = Buffer.from(entry.slice(3), 'latin1');
      return { path: bytes.toString(), bytes, state: stateOf(entry.slice(0, 2)) };
    });
}

/** Brings `paths` up to date in the copy, and gives the tree that it then holds. */
export async function writeTree({ root, env }: ObjectStore, paths: DirtyPath[] = []): Promise<string> {
  const steps = [
    { flags: ['--force-remove'], taken: paths.filter(({ state }) => state === 'deleted') },
    { flags: ['--add', '--remove', '--replace'], taken: paths.filter(({ state }) => state !== 'deleted') },
  ];
  for (const { flags, taken } of steps) {
    const input = Buffer.concat(taken.flatMap(({ bytes }) => [bytes, Buffer.of(0)]));
    if (taken.length > 0) await git(root, ['update-index', ...flags, '-z', '--stdin'], { env, input });
  }
  return git(root, ['write-tree'], { env });
}

// `git commit -a` shows its hooks an index of its own. One inherited from another worktree's hook is not ours.
function indexFile({ root, gitDir }: ObjectStore): string {
  const named = resolve(root, process.env.GIT_INDEX_FILE || join(gitDir, 'index'));
  return existsSync(named) && realpathSync(dirname(named)) === realpathSync(gitDir) ? named : join(gitDir, 'index');
}

function stateOf(code: string): DirtyPath['state'] {
  if (code === '??') return 'untracked';
  if (CONFLICTED.test(code)) return 'conflicted';
  return code[1] === 'D' ? 'deleted' : 'modified';
}
