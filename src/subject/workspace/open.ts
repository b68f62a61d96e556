import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../common/hash.ts';
import type { Folders } from '../../config/folders.ts';
import { blobSizes, isBlob, readBlobs } from '../../git/blobs.ts';
import type { ObjectStore } from '../../git/objects.ts';
import { tryGitSync } from '../../git/run.ts';
import { decodeText } from '../content.ts';
import { LARGE_FILE } from '../limits.ts';
import { isNotebook, readNotebook, sourceOf } from '../notebook.ts';
import { withSecretsOf } from '../secrets/scope.ts';
import type { DependencySource, Subject, Workspace } from '../subject.ts';
import { CONTEXT_FOLDER, inertPath } from './agent-files.ts';
import { findDependencySource } from './dependency-source.ts';
import { listContents, type WorkspaceContent } from './files.ts';
import { type Lease, leaseFolder, leaseScratch } from './lease.ts';
import { openMirror } from './mirror.ts';
import { listPast } from './past.ts';
import { openSnapshotObjects, snapshotGone } from './stored-tree.ts';

/** A file of the workspace: its `path` in the reviewed tree, if it is of that, and its `name` in the folder. */
interface Copy {
  path: string | null;
  name: string;
  content: WorkspaceContent;
}

/** Writes out what seats may read of a subject, be it fresh or read back from a stored run. */
export async function openWorkspace(subject: Subject, folders: Folders): Promise<Workspace> {
  const store = subject.snapshot && openSnapshotObjects(folders);
  const all = await withSecretsOf(subject, () => listCopies(subject, store, folders));
  let found: Promise<DependencySource[]> | undefined;
  const dependencies = async (): Promise<DependencySource[]> =>
    store ? (found ??= findDependencySource(subject, store.root)) : [];
  const lease = store ? leaseFolder(folders.stateFolder) : leaseScratch();
  try {
    return { ...(await furnish(lease, all, store)), dependencies };
  } catch (error) {
    lease.release();
    if (!lease.manifest) throw error;
    // A kept folder that cannot be brought up to date is no reason to stop a review.
    return { ...(await furnish(leaseScratch(), all, store)), dependencies };
  }
}

async function listCopies(subject: Subject, store: ObjectStore | null, { stateFolder }: Folders): Promise<Copy[]> {
  const listing = listContents(subject, store, stateFolder);
  const [contents, past] = await Promise.all([listing, store && listPast(subject, store, listing)]);
  return [
    ...Array.from(contents, ([path, content]) => ({ path, name: inertPath(path), content })),
    ...Array.from(past ?? [], ([name, text]) => ({
      path: null,
      name: `${CONTEXT_FOLDER}/${inertPath(name)}`,
      content: { text },
    })),
  ];
}

async function furnish(lease: Lease, all: Copy[], store: ObjectStore | null): Promise<Omit<Workspace, 'dependencies'>> {
  const tooLarge = await fillFolder(lease, all, store);
  const copies = all.filter((copy): copy is Copy & { path: string } => copy.path !== null && !tooLarge.has(copy));
  const paths = copies.map(({ path }) => path);
  const byPath = new Map(copies.map((copy) => [copy.path, copy]));
  for (const copy of copies) if (!byPath.has(copy.name)) byPath.set(copy.name, copy);
  return {
    folder: lease.folder,
    paths: () => paths,
    read(path) {
      const copy = byPath.get(path);
      if (!copy) return null;
      if ('text' in copy.content) return copy.content.text;
      const bytes = store && readVerified(store, join(lease.folder, copy.name), copy.content.id);
      return bytes && (sourceOf(copy.path, bytes)?.text ?? decodeText(bytes));
    },
    placesIn(path) {
      const id = isNotebook(path) && byPath.get(path)?.content.id;
      const bytes = id && store && tryGitSync(store.root, ['cat-file', 'blob', id], { env: store.env });
      return bytes ? readNotebook(bytes)?.places : undefined;
    },
    release: async () => lease.release(),
  };
}

/** Writes what the folder lacks. Gives the files that are left out for their size. */
async function fillFolder(lease: Lease, copies: Copy[], store: ObjectStore | null): Promise<Set<Copy>> {
  const keyOf = (content: WorkspaceContent): string => ('text' in content ? digest(content.text) : content.id);
  const mirror = openMirror(lease, new Map(copies.map(({ name, content }) => [name, keyOf(content)])));
  const byBlob = new Map<string, Copy[]>();
  for (const copy of copies.filter(({ name }) => !mirror.has(name))) {
    const { name, content } = copy;
    if ('text' in content) mirror.write(name, content.text);
    else if (!byBlob.get(content.id)?.push(copy)) byBlob.set(content.id, [copy]);
  }
  if (store) {
    const sizes = await blobSizes(store, [...byBlob.keys()]);
    if (sizes.size < byBlob.size) throw snapshotGone();
    const small = [...sizes].filter(([, size]) => size <= LARGE_FILE).map(([id]) => id);
    for await (const [id, bytes] of readBlobs(store, small)) {
      for (const { name } of byBlob.get(id) ?? []) mirror.write(name, sourceOf(name, bytes)?.text ?? bytes);
      byBlob.delete(id);
    }
  }
  mirror.save();
  return new Set([...byBlob.values()].flat());
}

// A seat may have written to its folder, and a citation must hold in what was reviewed.
function readVerified({ root, env }: ObjectStore, file: string, id: string): Buffer | null {
  try {
    const bytes = lstatSync(file).isFile() && readFileSync(file);
    if (bytes && isBlob(bytes, id)) return bytes;
  } catch {
    // The copy is gone, and git still has the file.
  }
  return tryGitSync(root, ['cat-file', 'blob', id], { env });
}
