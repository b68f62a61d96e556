import { lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { CouncilError } from '../../common/errors.ts';
import { secretFileKind } from '../../common/secret-files.ts';
import { oneLine } from '../../common/text.ts';
import type { Folders } from '../../config/folders.ts';
import { inertEnvironment, type ObjectStore } from '../../git/objects.ts';
import { listUnfetched } from '../../git/partial-clone.ts';
import { git } from '../../git/run.ts';
import { compareTrees, listTree, SUBMODULE, type TreeEntry } from '../../git/trees.ts';
import { LARGE_FILE } from '../../subject/limits.ts';
import { cover } from '../../subject/secrets/scan.ts';
import { findSecretSpans, withheldAfter } from '../../subject/secrets/spans.ts';
import { WAIVER_FILE, withheldIn } from '../../subject/skip.ts';
import type { Snapshot, Subject } from '../../subject/subject.ts';
import { findSecretBlobs } from '../../subject/workspace/secret-blobs.ts';
import { openSnapshotObjects, snapshotGone } from '../../subject/workspace/stored-tree.ts';
import { isRealFile, isTaken } from '../folders.ts';

/** Both sides' files, written once: those that they share, and each side's own. */
export interface Sources {
  shared: Part;
  change: Part;
  base: Part | null;
  /** The files of which seats get nothing, whatever their names say. */
  withheld: string[];
}

export interface Part {
  folder: string;
  paths: string[];
}

/** Secrets are masked, except in files named for them, which `setup` may need: see `maskFiles`. */
export async function writeSources(
  subject: Subject,
  snapshot: Snapshot,
  folders: Folders,
  site: string,
): Promise<Sources> {
  const store = openSnapshotObjects(folders);
  const { tree } = snapshot;
  const changes = await compareTrees(store, snapshot.base, tree).catch(() => Promise.reject(snapshotGone()));
  const changed = new Set(changes.map(({ path }) => path));
  const reviewed = new Set(subject.files.map(({ path }) => path));
  // Around a patch may lie uncommitted work, and the tree with that work alone is not stored.
  const isComparable =
    subject.kind === 'change' || (subject.kind === 'patch' && changes.every(({ path }) => reviewed.has(path)));
  const base = isComparable ? snapshot.base : null;
  const [now, before] = await Promise.all([listFiles(store, tree), base ? listFiles(store, base) : null]);
  const keyOf = ({ mode, id, path }: TreeEntry): string => `${mode} ${id} ${path}`;
  const [nowKeys, beforeKeys] = [new Set(now.map(keyOf)), new Set((before ?? now).map(keyOf))];
  const isShared = (entry: TreeEntry): boolean => nowKeys.has(keyOf(entry)) && beforeKeys.has(keyOf(entry));
  const all = [...now, ...(before ?? [])];

  const ids = all.map(({ id }) => id);
  const secretBlobs = await findSecretBlobs(store, folders.stateFolder, ids);
  const withheld = [...withheldIn(subject), ...withheldAfter(changes)];
  const write = async (name: string, from: string, entries: TreeEntry[]): Promise<Part> => {
    const part = { folder: join(site, name), paths: entries.map(({ path }) => path) };
    await checkOut(store, from, part);
    const suspects = entries.filter((one) => !isShared(one) || changed.has(one.path) || secretBlobs.has(one.id));
    const paths = suspects.map(({ path }) => path).filter((path) => !secretFileKind(path));
    await maskFiles(part.folder, paths, withheld);
    return part;
  };
  const ownOf = (entries: TreeEntry[]): TreeEntry[] => entries.filter((entry) => !isShared(entry));
  const sources = {
    change: await write('change', tree, ownOf(now)),
    base: base && before ? await write('base', base, ownOf(before)) : null,
    shared: await write('shared', tree, now.filter(isShared)),
    withheld,
  };
  // Where letter case does not count, one part's link could lead another's file out of the tree.
  const clash = ownOf(all).find(({ path }) => isTaken(sources.shared.folder, path));
  if (clash) throw new CouncilError(`Two files here would be named ${oneLine(clash.path, 200)}.`, 'Rename one.');
  return sources;
}

/** A script could encode what it reads, and so get it past the masking of its output. */
export async function maskFiles(folder: string, paths: string[], withheld: string[]): Promise<void> {
  for (const path of paths) {
    const file = join(folder, path);
    if (!isRealFile(folder, path)) continue;
    const stats = lstatSync(file);
    if (stats.size > LARGE_FILE) {
      if (secretFileKind(path) || withheld.includes(path)) rmSync(file);
      continue;
    }
    const text = readFileSync(file, 'latin1');
    const spans = await findSecretSpans(text, path, withheld);
    if (spans.length === 0) continue;
    // Written anew, as `setup` may have made it a hard link to one of the user's files.
    rmSync(file);
    writeFileSync(file, cover(text, spans), { encoding: 'latin1', mode: stats.mode });
  }
}

/** Gives the shared folder a repository whose one commit holds nothing of either side's own. */
export async function commitShared({ shared }: Sources): Promise<void> {
  const who = { NAME: 'council', EMAIL: 'council@localhost', DATE: '2000-01-01T00:00:00Z' };
  const identity = Object.entries(who).flatMap(([key, value]) =>
    ['AUTHOR', 'COMMITTER'].map((role) => [`GIT_${role}_${key}`, value]),
  );
  const env = {
    ...Object.fromEntries(identity),
    GIT_CONFIG_GLOBAL: devNull,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_CONFIG_COUNT: '0',
    GIT_CONFIG_PARAMETERS: undefined,
  };
  const run = (args: string[], input?: string): Promise<string> => git(shared.folder, args, { env, input });
  const paths = shared.paths.filter((path) => !secretFileKind(path));
  await run(['-c', 'init.defaultBranch=main', 'init', '-q', '--template=']);
  // Into one pack, since a file for each object would double the work of copying the tree.
  const packed = ['-c', 'core.bigFileThreshold=1', '-c', 'core.compression=1'];
  await run(
    [...packed, 'update-index', '--add', '--remove', '-z', '--stdin'],
    paths.map((path) => `${path}\0`).join(''),
  );
  await run(['update-ref', 'HEAD', await run(['commit-tree', '-m', 'The tree', await run(['write-tree'])])]);
}

async function listFiles(store: ObjectStore, tree: string): Promise<TreeEntry[]> {
  const unfetched = await listUnfetched(store, [`${tree}^{tree}`]);
  // A name that is not UTF-8 cannot be given back to git.
  return (await listTree(store, tree)).filter(
    ({ path, mode, id }) =>
      mode !== SUBMODULE && !unfetched.has(id) && path !== WAIVER_FILE && !path.includes('\uFFFD'),
  );
}

async function checkOut(
  { root, gitDir, env: objects }: ObjectStore,
  tree: string,
  { folder, paths }: Part,
): Promise<void> {
  mkdirSync(folder);
  const inert = await inertEnvironment(root, { 'core.sparseCheckout': 'false' });
  const env = { ...objects, ...inert, GIT_DIR: gitDir, GIT_WORK_TREE: folder, GIT_INDEX_FILE: `${folder}.index` };
  await git(folder, ['read-tree', tree], { env });
  await git(folder, ['checkout-index', '-z', '--stdin'], { env, input: paths.map((path) => `${path}\0`).join('') });
}
