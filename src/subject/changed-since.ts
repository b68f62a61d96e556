import { lstatSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { oneLine } from '../common/text.ts';
import type { Folders } from '../config/folders.ts';
import { withIndexCopy, writeTree } from '../git/index-copy.ts';
import { tryGit } from '../git/run.ts';
import { findDifferentPath } from './checkout/watch.ts';
import { WAIVER_FILE } from './skip.ts';
import type { Subject } from './subject.ts';
import { listOwnDirty } from './working-tree.ts';
import { openSnapshotObjects } from './workspace/stored-tree.ts';

/** A path, or the name of something else, that is not as it was when the subject was frozen; null if all is. */
export async function findChangeSince(
  { subject, startedAt }: { subject: Subject; startedAt: number },
  folders: Folders,
): Promise<string | null> {
  const isNewer = (file: string): boolean => (lstatSync(file, { throwIfNoEntry: false })?.ctimeMs ?? 0) > startedAt;
  const { snapshot, files, kind } = subject;
  const { cwd, repository } = folders;
  // A document may be ignored, or lie outside the checkout, and then only its time tells.
  const documents = kind === 'documents' ? files.map(({ path }) => path) : [];
  const document = documents.find((path) => isNewer(resolve(repository?.root ?? cwd, path)));
  if (document !== undefined) return oneLine(document);
  if (!snapshot || !repository || kind === 'question') return null;

  const store = openSnapshotObjects(folders);
  if ((await tryGit(store.root, ['cat-file', '-e', snapshot.tree], { env: store.env })) === null) return 'the checkout';
  if (snapshot.isCheckout) {
    const path = await findDifferentPath(subject, snapshot.tree, folders);
    return path && oneLine(path);
  }
  // The checkout never held this tree. What is staged can be compared with it, and the rest goes by its times.
  if (isNewer(join(repository.gitDir, 'logs', 'HEAD'))) return 'HEAD';
  if (kind === 'change' && snapshot.head === snapshot.base && (await withIndexCopy(store, writeTree)) !== snapshot.tree)
    return 'what is staged';
  const dirty = await withIndexCopy(store, (copy) => listOwnDirty(copy, folders));
  const path = dirty.map((entry) => entry.path).find((one) => one !== WAIVER_FILE && isNewer(join(store.root, one)));
  return path === undefined ? null : oneLine(path);
}
