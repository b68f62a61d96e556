import { blobSizes, readBlobs } from '../../git/blobs.ts';
import type { Objects } from '../../git/objects.ts';
import type { TreeEntry } from '../../git/trees.ts';
import { isRegularFile } from '../../git/trees.ts';
import { LARGE_FILE } from '../../subject/limits.ts';
import { scratchIndex, sealGit } from '../sealed-git.ts';

export interface Rewritten {
  tree: string;
  paths: string[];
}

/** Blobs as Latin-1 text, in which every byte survives an edit. One that is missing or too large is left out. */
export async function* readTexts(objects: Objects, names: string[]): AsyncGenerator<[string, string]> {
  const sizes = await blobSizes(objects, [...new Set(names)]);
  const readable = [...sizes].filter(([, size]) => size <= LARGE_FILE).map(([name]) => name);
  for await (const [name, bytes] of readBlobs(objects, readable)) yield [name, bytes.toString('latin1')];
}

export async function textOf(objects: Objects, name: string | undefined): Promise<string> {
  for await (const [, text] of readTexts(objects, name ? [name] : [])) return text;
  return '';
}

/** The tree in which each of these files has the text that `edit` gives. */
export async function rewriteTree(
  objects: Objects,
  tree: string,
  entries: TreeEntry[],
  edit: (text: string, entry: TreeEntry) => string | Promise<string>,
): Promise<Rewritten> {
  const byBlob = new Map<string, TreeEntry[]>();
  // A name that is not UTF-8 cannot be given back to git.
  for (const entry of entries.filter((one) => isRegularFile(one) && !one.path.includes('\uFFFD'))) {
    if (!byBlob.get(entry.id)?.push(entry)) byBlob.set(entry.id, [entry]);
  }
  const edited = new Map<TreeEntry, string>();
  for await (const [id, text] of readTexts(objects, [...byBlob.keys()])) {
    for (const entry of byBlob.get(id) ?? []) {
      const result = await edit(text, entry);
      if (result !== text) edited.set(entry, result);
    }
  }
  if (edited.size === 0) return { tree, paths: [] };

  const [sealed, index] = [await sealGit(objects.root, objects.env), scratchIndex()];
  let input = '';
  for (const [{ mode, path }, text] of edited) {
    const id = await sealed.text(['hash-object', '-w', '--stdin'], { input: Buffer.from(text, 'latin1') });
    input += `${mode} ${id}\t${path}\0`;
  }
  await sealed.text(['read-tree', tree], index);
  await sealed.text(['update-index', '-z', '--index-info'], { ...index, input });
  return { tree: await sealed.text(['write-tree'], index), paths: Array.from(edited.keys(), ({ path }) => path) };
}
