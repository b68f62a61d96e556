import type { Folders } from '../../config/folders.ts';
import type { Objects } from '../../git/objects.ts';
import { compareTrees } from '../../git/trees.ts';
import { openSnapshotObjects } from '../../subject/workspace/stored-tree.ts';
import type { Worktree } from '../worktree.ts';
import { LABEL, type Mask, readMasks } from './record.ts';
import { type Rewritten, readTexts, rewriteTree } from './rewrite.ts';

export interface MaskedValue extends Mask {
  value: string;
}

/** The values behind these masks, less those whose blob has been pruned. */
export async function readValues(objects: Objects, masks: Mask[]): Promise<MaskedValue[]> {
  const values: MaskedValue[] = [];
  const blobs = masks.map(({ blob }) => blob);
  for await (const [id, text] of readTexts(objects, blobs)) {
    for (const mask of masks) if (mask.blob === id) values.push({ ...mask, value: text.slice(mask.start, mask.end) });
  }
  return values;
}

/** Puts the values back into the files of `tree` that differ from `since`, a commit or tree without their labels. */
export async function restoreTree(
  objects: Objects,
  since: string | null,
  tree: string,
  values: MaskedValue[],
): Promise<Rewritten> {
  if (values.length === 0) return { tree, paths: [] };
  const byLabel = new Map(values.map(({ label, value }) => [label, value]));
  const entries = (await compareTrees(objects, since, tree)).flatMap(({ after }) => after ?? []);
  return rewriteTree(objects, tree, entries, (text) => text.replace(LABEL, (label) => byLabel.get(label) ?? label));
}

/** A builder's commit as it would be in the user's files: a tree in council's own objects. */
export async function restoreUncommitted(worktree: Worktree, folders: Folders, commit: string): Promise<string> {
  const store = openSnapshotObjects(folders);
  return (await restoreTree(store, null, commit, await readValues(store, readMasks(worktree).uncommitted))).tree;
}
