import { count, oneLine } from '../../common/text.ts';
import type { Folders } from '../../config/folders.ts';
import { compareTrees } from '../../git/trees.ts';
import type { Subject } from '../../subject/subject.ts';
import { resolveTarget } from '../../subject/target.ts';
import { openSnapshotObjects } from '../../subject/workspace/stored-tree.ts';

/** Says that a question leaves the user's change out, where there is one. */
export async function noteChangeLeftOut({ snapshot }: Subject, folders: Folders): Promise<string[]> {
  if (!snapshot) return [];
  // A question needs no base, so the lack of one is no error here.
  const { range } = await resolveTarget({ kind: 'branch' }, folders).catch(() =>
    resolveTarget({ kind: 'uncommitted' }, folders),
  );
  const changes = await compareTrees(openSnapshotObjects(folders), range?.base ?? null, snapshot.tree).catch(() => []);
  if (!range || changes.length === 0) return [];
  return [
    `Your change (${oneLine(range.description)}, ${count(changes.length, 'file')}) is not reviewed: this was taken as a question. ` +
      'To include it, begin the request with "review this change".',
  ];
}
