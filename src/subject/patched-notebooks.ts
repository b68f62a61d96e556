import { applyPatch, reversePatch } from 'diff';
import type { Folders } from '../config/folders.ts';
import { runGit } from '../git/run.ts';
import { decodeText } from './content.ts';
import { newLines } from './floor/lines.ts';
import { isNotebook, readNotebook, withSourceDiff } from './notebook.ts';
import type { Hunk, Snapshot, SubjectFile } from './subject.ts';
import { openSnapshotObjects } from './workspace/stored-tree.ts';

/** Gives a patch's notebooks the diff of their source, where it adds or deletes them or fits the checkout. */
export async function readPatchedNotebooks(
  files: SubjectFile[],
  snapshot: Snapshot | null,
  folders: Folders,
): Promise<SubjectFile[]> {
  const shown: SubjectFile[] = [];
  for (const file of files) {
    const after = isNotebook(file.path) && !file.skipped ? await textAfter(file, snapshot, folders) : null;
    const before = after === null ? false : textBefore(file.hunks, after);
    if (after === null || before === false) shown.push(file);
    else shown.push(withSourceDiff(file, readNotebook(Buffer.from(before)), readNotebook(Buffer.from(after))));
  }
  return shown;
}

async function textAfter(
  { path, status, hunks }: SubjectFile,
  snapshot: Snapshot | null,
  folders: Folders,
): Promise<string | null> {
  if (status === 'added' || status === 'deleted')
    return hunks.flatMap((hunk) => newLines(hunk).map(({ text }) => `${text}\n`)).join('');
  if (!snapshot) return null;
  const { root, env } = openSnapshotObjects(folders);
  const { ok, stdout } = await runGit(root, ['cat-file', 'blob', `${snapshot.tree}:${path}`], { env });
  return ok ? decodeText(stdout).replace(/\n?$/, '\n') : null;
}

function textBefore(hunks: Hunk[], after: string): string | false {
  const without = (mark: string, { lines }: Hunk): number => lines.filter((line) => line[0] !== mark).length;
  const counted = hunks.map((hunk) => ({ ...hunk, oldLines: without('+', hunk), newLines: without('-', hunk) }));
  const patch = { oldFileName: '', newFileName: '', oldHeader: '', newHeader: '', hunks: counted };
  return applyPatch(after, reversePatch(patch));
}
