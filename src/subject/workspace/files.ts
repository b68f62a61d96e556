import { isWithheld, secretFileKind } from '../../common/secret-files.ts';
import { blobSizes, readBlobs } from '../../git/blobs.ts';
import type { ObjectStore } from '../../git/objects.ts';
import { listUnfetched } from '../../git/partial-clone.ts';
import { compareTrees, listTree, SUBMODULE, SYMLINK, type TreeEntry } from '../../git/trees.ts';
import { decodeText, isBinary, LINK_PREFIX } from '../content.ts';
import { LARGE_FILE } from '../limits.ts';
import { sourceOf } from '../notebook.ts';
import { cover, maskFile } from '../secrets/scan.ts';
import { withheldAfter } from '../secrets/spans.ts';
import { WAIVER_FILE, withheldIn } from '../skip.ts';
import type { Snapshot, Subject } from '../subject.ts';
import { findSecretBlobs } from './secret-blobs.ts';
import { snapshotGone } from './stored-tree.ts';

/** What a workspace holds at a path: a blob as it is, or text that was masked or made up. */
export type WorkspaceContent = { id: string } | { text: string; id?: string };

// A crafted tree can name anything, and Windows reads more characters as structure.
export const UNSAFE_PATH =
  process.platform === 'win32' ? /(^|\/)(\.*|\.git|git~1)[. ]*(\/|$)|[\\:]/i : /(^|\/)(\.{0,2}|\.git)(\/|$)/i;

/** Everything that seats may see of a subject, by its path in the reviewed tree. */
export async function listContents(
  subject: Subject,
  store: ObjectStore | null,
  stateFolder: string,
): Promise<Map<string, WorkspaceContent>> {
  const contents =
    store && subject.snapshot
      ? await listSnapshot(store, subject, subject.snapshot, stateFolder)
      : new Map<string, WorkspaceContent>();
  for (const { path, status, skipped, hunks } of subject.files) {
    if (status !== 'document' || skipped || UNSAFE_PATH.test(path)) continue;
    contents.set(path, { text: hunks.flatMap(({ lines }) => lines.map((line) => `${line.slice(1)}\n`)).join('') });
  }
  return contents;
}

async function listSnapshot(
  store: ObjectStore,
  subject: Subject,
  { base, tree }: Snapshot,
  stateFolder: string,
): Promise<Map<string, WorkspaceContent>> {
  const [entries, unfetched, uncommitted] = await Promise.all([
    listTree(store, tree),
    listUnfetched(store, [tree]),
    // Around a patch, a document or a part of a change lies other work, which needs masking as much as what is reviewed.
    subject.kind === 'change' && !subject.narrowed ? [] : compareTrees(store, base, tree),
  ]).catch(() => Promise.reject(snapshotGone()));
  const withheld = new Set([WAIVER_FILE, ...withheldIn(subject), ...withheldAfter(uncommitted)]);
  const changed = new Set([...subject.files, ...uncommitted].map(({ path }) => path));
  const shown = entries
    .filter(({ id }) => !unfetched.has(id))
    .filter(
      ({ path, mode }) =>
        mode !== SUBMODULE && !UNSAFE_PATH.test(path) && !withheld.has(path) && !isWithheld(path, true),
    );
  const contents = new Map<string, WorkspaceContent>(shown.map((entry) => [entry.path, entry]));

  const needsFullScan = ({ path, mode }: TreeEntry): boolean =>
    mode === SYMLINK || changed.has(path) || secretFileKind(path) !== null;
  const others = shown.filter((entry) => !needsFullScan(entry)).map(({ id }) => id);
  const secretBlobs = await findSecretBlobs(store, stateFolder, others);
  const rewritten = shown.filter((entry) => needsFullScan(entry) || secretBlobs.has(entry.id));
  const sizes = await blobSizes(
    store,
    rewritten.map(({ id }) => id),
  );
  const reviewed = new Set(subject.files.filter(({ hunks }) => hunks.length > 0).map(({ path }) => path));
  const pending: TreeEntry[] = [];
  for (const entry of rewritten) {
    const size = sizes.get(entry.id);
    if (size === undefined) throw snapshotGone();
    if (size <= LARGE_FILE || reviewed.has(entry.path)) pending.push(entry);
    else contents.delete(entry.path);
  }
  let next = 0;
  for await (const [, bytes] of readBlobs(
    store,
    pending.map(({ id }) => id),
  )) {
    const entry = pending[next++];
    if (!entry) continue;
    const source = sourceOf(entry.path, bytes);
    const text = source?.text ?? (entry.mode === SYMLINK ? LINK_PREFIX : '') + decodeText(bytes);
    const masked =
      source || needsFullScan(entry) ? await maskFile(text, entry.path) : cover(text, secretBlobs.get(entry.id) ?? []);
    // What passes for binary may be text under a name that does not say so.
    if (masked !== text || !isBinary(entry.path, bytes)) contents.set(entry.path, { text: masked, id: entry.id });
  }
  return contents;
}
