import type { Folders } from '../../config/folders.ts';
import { blobSizes, readBlobs } from '../../git/blobs.ts';
import { decodeText, isBinary } from '../content.ts';
import { LARGE_FILE } from '../limits.ts';
import { sourceOf } from '../notebook.ts';
import { withSecretsOf } from '../secrets/scope.ts';
import type { Subject } from '../subject.ts';
import { listContents, type WorkspaceContent } from './files.ts';
import { openSnapshotObjects } from './stored-tree.ts';

const listings = new WeakMap<Subject, Promise<Map<string, WorkspaceContent>>>();

/** A file of the reviewed tree as the seats read it, masked, without writing a workspace. Null for one that they are denied. */
export async function readFrozenText(subject: Subject, folders: Folders, path: string): Promise<string | null> {
  const store = subject.snapshot && openSnapshotObjects(folders);
  // Every changed file is scanned, since one may show that a value in another is secret.
  const listing =
    listings.get(subject) ?? withSecretsOf(subject, () => listContents(subject, store, folders.stateFolder));
  listings.set(subject, listing);
  listing.catch(() => listings.delete(subject));
  const content = (await listing).get(path);
  if (content && 'text' in content) return content.text;
  if (!content || !store || ((await blobSizes(store, [content.id])).get(content.id) ?? 0) > LARGE_FILE) return null;
  for await (const [, bytes] of readBlobs(store, [content.id])) {
    if (!isBinary(path, bytes)) return sourceOf(path, bytes)?.text ?? decodeText(bytes);
  }
  return null;
}
