import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { splitFields } from '../git/run.ts';
import { isRegularFile } from '../git/trees.ts';
import { scratchFolder } from '../process/scratch.ts';
import { type SealedGit, scratchIndex } from './sealed-git.ts';

interface Version {
  mode: string;
  object: string;
}

/** A three-way merge that touches no checkout and runs no merge driver. It gives the tree, or the paths in conflict. */
export async function mergeTrees(
  sealed: SealedGit,
  [base, ours, theirs]: [string, string, string],
): Promise<{ tree: string } | { conflicts: string[] }> {
  const index = scratchIndex();
  await sealed.text(['read-tree', '-m', '-i', '--aggressive', base, ours, theirs], index);
  const unmerged = new Map<string, Version[]>();
  for (const entry of splitFields(await sealed.text(['ls-files', '--unmerged', '-z'], index))) {
    const [mode = '', object = ''] = entry.split(' ');
    const path = entry.slice(entry.indexOf('\t') + 1);
    unmerged.set(path, [...(unmerged.get(path) ?? []), { mode, object }]);
  }

  const conflicts: string[] = [];
  let input = '';
  for (const [path, versions] of unmerged) {
    const merged = await mergeFile(sealed, versions);
    if (merged) input += `${merged.mode} ${merged.object}\t${path}\0`;
    else conflicts.push(path);
  }
  if (conflicts.length > 0) return { conflicts };
  await sealed.text(['update-index', '-z', '--index-info'], { ...index, input });
  return { tree: await sealed.text(['write-tree'], index) };
}

/** Null for edits that overlap, and for a file that one side deleted or both added. */
async function mergeFile(sealed: SealedGit, versions: Version[]): Promise<Version | null> {
  const [base, ours, theirs] = versions;
  if (!base || !ours || !theirs || !versions.every(isRegularFile)) return null;
  const folder = scratchFolder('merge');
  const files = [];
  for (const { object } of [ours, base, theirs]) {
    files.push(join(folder, object));
    writeFileSync(join(folder, object), await sealed.bytes(['cat-file', 'blob', object]));
  }
  const merged = await sealed.run(['merge-file', '--stdout', ...files]);
  if (!merged.ok) return null;
  const object = await sealed.text(['hash-object', '-w', '--stdin'], { input: merged.stdout });
  return { mode: ours.mode === base.mode ? theirs.mode : ours.mode, object };
}
