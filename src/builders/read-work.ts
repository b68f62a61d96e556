import { digest } from '../common/hash.ts';
import type { Folders } from '../config/folders.ts';
import { blobSizes, readBlobs } from '../git/blobs.ts';
import { type Objects, openObjects } from '../git/objects.ts';
import { compareTrees, diffBlobs, SUBMODULE, sidesOf, type TreeEntry } from '../git/trees.ts';
import { scratchFolder } from '../process/scratch.ts';
import { nameLinks } from '../subject/changed-files.ts';
import { decodeText, isAlwaysText } from '../subject/content.ts';
import { countLines, parseHunks, statusOf } from '../subject/hunks.ts';
import { LARGE_FILE } from '../subject/limits.ts';
import { maskSecrets } from '../subject/secrets/scan.ts';
import { SKIPPED } from '../subject/skip.ts';
import type { Hunk, SubjectFile } from '../subject/subject.ts';
import { openSnapshotObjects } from '../subject/workspace/stored-tree.ts';
import { captureFiles } from './changes.ts';
import { maskSides } from './masks/patch.ts';
import { readMasks } from './masks/record.ts';
import { readValues, restoreTree } from './masks/restore.ts';
import { scratchIndex } from './sealed-git.ts';
import { openGit, type Worktree } from './worktree.ts';

/** A builder's changes, for reading: secrets are masked, and all of it is untrusted. */
export interface Work {
  files: readonly SubjectFile[];
  /** The whole new text of one of the files. */
  readFile: (path: string) => Promise<string | null>;
}

export const NO_WORK: Work = { files: [], readFile: async () => null };

/** The work between two commits. */
export function readWork(worktree: Worktree, from: string, to: string, folders: Folders): Promise<Work> {
  return describeWork(worktree, scratchObjects(folders), [from, to], NO_WORK);
}

/**
 * Gives a way to look at a worktree's files while its builder writes them, one look at a time. Git gets an index and
 * objects of its own. Whatever has not changed since the last look keeps its identity.
 */
export function watchWork(worktree: Worktree, since: string, folders: Folders): () => Promise<Work> {
  const objects = scratchObjects(folders);
  // Kept between looks, so that git hashes only the files that were touched.
  const index = scratchIndex();
  let last = { tree: '', work: NO_WORK };
  let looking: Promise<unknown> = Promise.resolve();
  const look = async (): Promise<Work> => {
    const sealed = await openGit(worktree, objects.env);
    if (last.tree === '') await sealed.text(['read-tree', since], index);
    const tree = await captureFiles(sealed, index);
    if (tree === last.tree) return last.work;
    // During a turn, labels stand for the committed secrets. They are not the builder's changes.
    const restored = await restoreTree(objects, since, tree, await readValues(objects, readMasks(worktree).committed));
    last = { tree, work: await describeWork(worktree, objects, [since, restored.tree], last.work) };
    return last.work;
  };
  return () => {
    const work = looking.then(look, look);
    looking = work;
    return work;
  };
}

function scratchObjects(folders: Folders): Objects {
  return openObjects(openSnapshotObjects(folders), scratchFolder('work'));
}

async function describeWork(worktree: Worktree, objects: Objects, ends: [string, string], before: Work): Promise<Work> {
  const changes = await compareTrees(objects, ...(await maskSides(objects, ...ends, readMasks(worktree).withheld)));
  const blobs = sidesOf(changes).filter(({ mode }) => mode !== SUBMODULE);
  const sizes = await blobSizes(
    objects,
    blobs.map(({ id }) => id),
  );
  // A larger file is not scanned for secrets.
  const isReadable = (side: TreeEntry | null): boolean => !side || (sizes.get(side.id) ?? Infinity) <= LARGE_FILE;
  const known = new Map(before.files.map((file) => [file.digest, file]));
  const patches = await diffBlobs(
    objects,
    changes.map((change) =>
      isReadable(change.before) && isReadable(change.after) && !known.has(digest(change))
        ? { before: change.before?.id ?? null, after: change.after?.id ?? null }
        : { before: null, after: null },
    ),
  );
  const files: SubjectFile[] = [];
  for (const [index, change] of changes.entries()) {
    const { path, before: old, after } = change;
    const patch = patches.get(index) ?? Buffer.alloc(0);
    const binary = patch.includes(0) && !isAlwaysText(path, patch);
    const hunks = binary ? [] : await Promise.all(parseHunks(decodeText(patch)).map(maskHunk));
    const unread = after?.mode === SUBMODULE ? SKIPPED.nested : SKIPPED.large;
    files.push(
      known.get(digest(change)) ?? {
        path,
        ...statusOf(old?.path ?? null, after?.path ?? null),
        modeChanged: Boolean(old && after && old.mode !== after.mode),
        binary,
        ...countLines(hunks),
        hunks: nameLinks(nameLinks(hunks, '-', old), '+', after),
        digest: digest(change),
        skipped: binary ? SKIPPED.binary : isReadable(old) && isReadable(after) ? null : unread,
      },
    );
  }
  const readFile = async (path: string): Promise<string | null> => {
    const entry = changes.find((change) => change.path === path)?.after;
    for await (const [, bytes] of readBlobs(objects, entry && isReadable(entry) ? [entry.id] : []))
      return maskSecrets(decodeText(bytes));
    return null;
  };
  return { files, readFile };
}

/** The sides keep a test's sample keys, and a value that only a later file gave away. */
async function maskHunk(hunk: Hunk): Promise<Hunk> {
  const texts = [hunk.heading, ...hunk.lines.map((line) => line.slice(1))];
  const [heading = '', ...masked] = (await maskSecrets(texts.join('\n'))).split('\n');
  return { ...hunk, heading, lines: hunk.lines.map((line, index) => line.charAt(0) + (masked[index] ?? '')) };
}
