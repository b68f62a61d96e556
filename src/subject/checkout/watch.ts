import { lstatSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { Folders } from '../../config/folders.ts';
import { withIndexCopy } from '../../git/index-copy.ts';
import type { ObjectStore } from '../../git/objects.ts';
import { git, gitBytes, splitFields, tryGit } from '../../git/run.ts';
import { WAIVER_FILE } from '../skip.ts';
import type { Subject } from '../subject.ts';
import { listOwnDirty } from '../working-tree.ts';
import { openSnapshotObjects } from '../workspace/stored-tree.ts';
import { isByproduct } from './byproducts.ts';

export interface WatchedCheckout {
  root: string;
  /** A path that has not been the subject's at every moment since the watch began, even if it is again; else null. */
  findChange(): Promise<string | null>;
}

/** The user's checkout, if it holds the subject's tree. */
export async function watchCheckout({ snapshot, files }: Subject, folders: Folders): Promise<WatchedCheckout | null> {
  if (!snapshot?.isCheckout || snapshot.root !== folders.repository?.root) return null;
  const store = openSnapshotObjects(folders);
  const findDifferent = (): Promise<string | null> => findDifferentPath({ files }, snapshot.tree, folders);
  // Times first and content second, so that no edit falls between the two.
  const findTouched = await recordTimes(store, snapshot.tree);
  if ((await findDifferent()) !== null) return null;
  return { root: store.root, findChange: async () => findTouched() ?? (await findDifferent()) };
}

/** Gives a function that lists the files of a worktree that have been written since, less those that git ignores. */
export async function watchWrites(folder: string): Promise<() => Promise<string[]>> {
  const args = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  const list = async (): Promise<string[]> => splitFields((await tryGit(folder, args)) ?? '');
  const before = new Map((await list()).map((path) => [path, stamp(join(folder, path))]));
  return async () => (await list()).filter((path) => stamp(join(folder, path)) !== before.get(path));
}

/** A path at which the checkout does not hold a subject's tree; null if it does throughout. */
export async function findDifferentPath(
  { files }: Pick<Subject, 'files'>,
  tree: string,
  folders: Folders,
): Promise<string | null> {
  // Huge files and nested repositories are named in the subject, but never entered its tree.
  const named = new Set(files.filter((file) => file.status === 'added').map((file) => file.path));
  const dirty = await withIndexCopy(openSnapshotObjects(folders), async (copy) => {
    await git(copy.root, ['read-tree', '--reset', tree], { env: copy.env });
    return listOwnDirty(copy, folders);
  });
  const different = dirty.filter(({ path, state }) => !(state === 'untracked' && named.has(path.replace(/\/$/, ''))));
  return different.map(({ path }) => path).find(matters) ?? null;
}

/** No program can set a file's ctime back, so it tells of a change that was undone, such as a stash and its pop. */
async function recordTimes({ root, gitDir, env }: ObjectStore, tree: string): Promise<() => string | null> {
  // As latin1, since a name's bytes need not be UTF-8.
  const listing = splitFields((await gitBytes(root, ['ls-tree', '-r', '-t', '-z', tree], { env })).toString('latin1'));
  const pathsOf = (type: string): string[] =>
    listing.filter((row) => row.startsWith(type, '100644 '.length)).map((row) => row.slice(row.indexOf('\t') + 1));
  const watch = (paths: string[]): (() => string | null) => {
    const stampOf = (path: string): string =>
      stamp(Buffer.concat([Buffer.from(root + sep), Buffer.from(path, 'latin1')]));
    const stamps = paths.map(stampOf);
    return () => {
      const changed = paths.filter((path, index) => stampOf(path) !== stamps[index]);
      return changed.map((path) => Buffer.from(path, 'latin1').toString()).find(matters) ?? null;
    };
  };
  const [findFile, findFolder] = [watch(pathsOf('blob')), watch([...pathsOf('tree'), '.'])];
  const index = stamp(join(gitDir, 'index'));
  // A file that came and went leaves only its folder's time. Checks make such files too, so it counts only if git wrote.
  return () => findFile() ?? (stamp(join(gitDir, 'index')) === index ? null : findFolder());
}

function stamp(path: string | Buffer): string {
  try {
    const { ino, size, ctimeNs } = lstatSync(path, { bigint: true });
    return `${ino} ${size} ${ctimeNs}`;
  } catch {
    return 'absent';
  }
}

function matters(path: string): boolean {
  return path !== WAIVER_FILE && !isByproduct(path);
}
