import type { GitOptions } from '../git/run.ts';
import { splitFields } from '../git/run.ts';
import { BYPRODUCTS } from '../subject/checkout/byproducts.ts';
import { maskSides } from './masks/patch.ts';
import { readMasks } from './masks/record.ts';
import { readValues, restoreTree } from './masks/restore.ts';
import { type SealedGit, scratchIndex } from './sealed-git.ts';
import { checkOutFiles, openGit, requirePresent, tipOf, type Worktree } from './worktree.ts';

export interface ChangedFile {
  path: string;
  /** A rename is a deletion and an addition, so that both names show. */
  status: 'added' | 'modified' | 'deleted';
  /** What the path is now. */
  kind: 'file' | 'symlink' | 'repository';
  /** The id of its new content. */
  object: string;
}

export interface Changes {
  /** The worktree's files as a git tree. */
  tree: string;
  files: ChangedFile[];
}

const STATUSES: Record<string, ChangedFile['status']> = { A: 'added', D: 'deleted' };
const KINDS: Record<string, ChangedFile['kind']> = { '120000': 'symlink', '160000': 'repository' };

/** What really changed since a commit: committed, staged, unstaged and untracked. Labels of a turn get their values back. */
export async function readChanges(worktree: Worktree, since = worktree.start): Promise<Changes> {
  requirePresent(worktree, worktree.folder);
  const sealed = await openGit(worktree);
  const objects = { root: worktree.root, env: {} };
  const values = await readValues(objects, readMasks(worktree).committed);
  const { tree, paths } = await restoreTree(
    objects,
    worktree.start,
    await captureTree(sealed, tipOf(worktree)),
    values,
  );
  await checkOutFiles(sealed, tree, paths);
  // This drops the marks that hid the masked files from the builder's git.
  if (values.length > 0) await sealed.run(['read-tree', tipOf(worktree)]);
  return { tree, files: await listChanged(sealed, since, tree) };
}

/** The patch between two commits or trees, for reading: the secrets of its files are masked. */
export async function readPatch(worktree: Worktree, from: string, to: string): Promise<Buffer> {
  const sealed = await openGit(worktree);
  return diffTrees(
    sealed,
    ...(await maskSides({ root: worktree.root, env: {} }, from, to, readMasks(worktree).withheld)),
  );
}

/** The index starts afresh, since a builder could tell its own to overlook a file. */
export async function captureTree(sealed: SealedGit, tracked: string): Promise<string> {
  const index = scratchIndex();
  await sealed.text(['read-tree', tracked], index);
  return captureFiles(sealed, index);
}

/** Brings an index up to date with the worktree's files, and gives their tree. */
export async function captureFiles(sealed: SealedGit, index: GitOptions): Promise<string> {
  const leftOut = BYPRODUCTS.flatMap((glob) => [glob, `${glob}/**`]).map((glob) => `:(top,glob,exclude)${glob}`);
  await sealed.text(['add', '--all', '--', ':/', ...leftOut], index);
  return sealed.text(['write-tree'], index);
}

export async function listChanged(sealed: SealedGit, from: string, to: string): Promise<ChangedFile[]> {
  const fields = splitFields(await sealed.text(['diff-tree', '-r', '-z', '--ignore-submodules=none', from, to, '--']));
  const files: ChangedFile[] = [];
  for (let at = 0; at < fields.length; at += 2) {
    const [, mode = '', , object = '', letter = ''] = fields[at]?.split(' ') ?? [];
    files.push({
      path: fields[at + 1] ?? '',
      status: STATUSES[letter] ?? 'modified',
      kind: KINDS[mode] ?? 'file',
      object,
    });
  }
  return files;
}

export async function diffTrees(sealed: SealedGit, from: string, to: string): Promise<Buffer> {
  return sealed.bytes(['diff-tree', '-r', '--binary', '--full-index', from, to, '--']);
}
