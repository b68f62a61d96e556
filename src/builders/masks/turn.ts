import { secretFileKind } from '../../common/secret-files.ts';
import type { Folders } from '../../config/folders.ts';
import { compareTrees, isRegularFile, listTree } from '../../git/trees.ts';
import { withheldAfter } from '../../subject/secrets/spans.ts';
import { findSecretBlobs } from '../../subject/workspace/secret-blobs.ts';
import { readChanges } from '../changes.ts';
import { checkOutFiles, openGit, type Worktree } from '../worktree.ts';
import { concealCommitted } from './conceal.ts';
import { readMasks, writeMasks } from './record.ts';

/** Runs a builder's turn with labels for the committed secrets in its files. Council's own checks get the real values. */
export async function withSecretsMasked<T>(worktree: Worktree, folders: Folders, turn: () => Promise<T>): Promise<T> {
  const objects = { root: worktree.root, env: {} };
  const record = readMasks(worktree);
  const { tree } = await readChanges(worktree);
  const entries = await listTree(objects, tree);
  const ids = entries.filter(isRegularFile).map(({ id }) => id);
  const secretBlobs = await findSecretBlobs(objects, folders.stateFolder, ids);
  const changes = await compareTrees(objects, worktree.start, tree);
  const reviewed = new Set([...record.reviewed, ...changes.map(({ path }) => path)]);
  const suspects = entries.filter(({ id, path }) => secretBlobs.has(id) || reviewed.has(path) || secretFileKind(path));
  const concealed = await concealCommitted(objects, tree, suspects, [...record.withheld, ...withheldAfter(changes)]);
  if (concealed.paths.length === 0) return turn();

  // The builder may remember a label of an earlier turn.
  const renewed = new Set(concealed.masks.map(({ label }) => label));
  const committed = [...record.committed.filter(({ label }) => !renewed.has(label)), ...concealed.masks];
  writeMasks(worktree, { ...record, committed });
  const sealed = await openGit(worktree);
  await checkOutFiles(sealed, concealed.tree, concealed.paths);
  // Or the builder's `git diff` would show each value as a removed line.
  await sealed.run(['read-tree', tree]);
  await sealed.run(['update-index', '--assume-unchanged', '-z', '--stdin'], {
    input: `${concealed.paths.join('\0')}\0`,
  });
  try {
    return await turn();
  } finally {
    await readChanges(worktree);
  }
}
