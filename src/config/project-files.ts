import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, join, posix, relative, sep } from 'node:path';
import { CouncilError, messageOf } from '../common/errors.ts';
import { isSecretFile } from '../common/secret-files.ts';
import { oneLine } from '../common/text.ts';
import { git, runGit, splitFields } from '../git/run.ts';
import type { Folders } from './folders.ts';
import { MAX_FILE_BYTES, tooLarge } from './yaml/file.ts';

/** Text by path from the project's root. A file that may not be read holds the reason, for whoever needs that file. */
export type ProjectFiles = Map<string, string | CouncilError>;

type FileEntry = [path: string, content: string | CouncilError];
type PathFilter = (path: string) => boolean;

/** Bounds both chains of links and folders that link to themselves. */
const MAX_DEPTH = 5;

export function projectRoot(folders: Folders): string {
  return folders.repository?.root ?? folders.cwd;
}

/**
 * The wanted files at or under `paths`, as of a commit or (null) in the working tree.
 * The checkout is not trusted: a link is followed only to another of its files, and never to a secret one.
 */
export async function readProjectFiles(
  folders: Folders,
  revision: string | null,
  paths: readonly string[],
  wanted: PathFilter,
): Promise<ProjectFiles> {
  const root = realpathSync(projectRoot(folders));
  if (revision !== null) return new Map(await readCommitted(root, revision, paths, wanted, 0));
  return new Map(paths.flatMap((path) => readOnDisk(root, path, wanted, 0)));
}

export function textOf(content: string | CouncilError): string {
  if (content instanceof CouncilError) throw content;
  return content;
}

/** Whether a path from the root leaves the project, or names git's own files or a secret. */
export function isOffLimits(path: string): boolean {
  return isAbsolute(path) || /(^|\/)(\.\.|\.git)(\/|$)/i.test(path) || isSecretFile(path);
}

/** A path with every link resolved, from the root and with forward slashes. */
export function resolveLinks(root: string, path: string): string {
  return relative(realpathSync(root), realpathSync(join(root, path))).replaceAll(sep, '/');
}

export function decode(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
}

function readOnDisk(root: string, path: string, wanted: PathFilter, depth: number): FileEntry[] {
  const file = join(root, path);
  if (!wanted(path) || depth > MAX_DEPTH || !existsSync(file)) return [];
  try {
    if (isOffLimits(resolveLinks(root, path))) return [[path, badLink(path)]];
    const stats = statSync(file);
    if (stats.isDirectory()) {
      return readdirSync(file).flatMap((name) => readOnDisk(root, `${path}/${name}`, wanted, depth + 1));
    }
    if (!stats.isFile()) return [];
    return [[path, stats.size > MAX_FILE_BYTES ? tooLarge(path) : decode(readFileSync(file))]];
  } catch (error) {
    return [[path, new CouncilError(`${path} cannot be read: ${messageOf(error)}`, 'Check its permissions.')]];
  }
}

/** One git process when nothing is there, and two when something is; a link takes two more. */
async function readCommitted(
  root: string,
  revision: string,
  paths: readonly string[],
  wanted: PathFilter,
  depth: number,
): Promise<FileEntry[]> {
  const listing = await listWithSizes(root, revision, paths, wanted);
  const blobs = [...listing.matchAll(/(\d+) blob (\w+) +(\d+)\t([^\0]+)\0/g)]
    .map(([, mode, id = '', size, path = '']) => ({ isLink: mode === '120000', id, size: Number(size), path }))
    .filter(({ path }) => wanted(path));
  const texts = await readBlobs(
    root,
    blobs.filter(({ size }) => size <= MAX_FILE_BYTES),
  );

  const entries: FileEntry[] = [];
  for (const { isLink, id, path } of blobs) {
    const text = texts.get(id);
    if (text === undefined || !isLink) {
      entries.push([path, text ?? tooLarge(path)]);
      continue;
    }
    const target = posix.join(posix.dirname(path), text).replace(/\/$/, '');
    if (isAbsolute(text) || isOffLimits(target) || depth > MAX_DEPTH) {
      entries.push([path, badLink(path)]);
      continue;
    }
    const asLinked = (found: string): string => path + found.slice(target.length);
    const behind = await readCommitted(root, revision, [target], (found) => wanted(asLinked(found)), depth + 1);
    entries.push(...behind.map(([found, content]): FileEntry => [asLinked(found), content]));
  }
  return entries;
}

/** Git needs a file's content for its size, and a partial clone may be unable to fetch one that is not even wanted. */
async function listWithSizes(
  root: string,
  revision: string,
  paths: readonly string[],
  wanted: PathFilter,
): Promise<string> {
  const list = (flag: string, names: readonly string[]): Promise<string> =>
    git(root, ['ls-tree', '-rz', flag, revision, '--', ...names], { env: { GIT_LITERAL_PATHSPECS: '1' } });
  return list('-l', paths).catch(async () => {
    const names = splitFields(await list('--name-only', paths)).filter(wanted);
    if (names.length === 0) return '';
    return list('-l', names).catch(() => {
      throw new CouncilError(
        `Git has no copy of the base's ${oneLine(names.join(', '), 200)}, and could not fetch one.`,
        'In a partial clone, run once with its remote in reach. Otherwise check with `git fsck`.',
      );
    });
  });
}

async function readBlobs(root: string, blobs: readonly { id: string; size: number }[]): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  if (blobs.length === 0) return texts;
  const input = blobs.map(({ id }) => `${id}\n`).join('');
  const { ok, stdout, stderr } = await runGit(root, ['cat-file', '--batch'], { input });
  if (!ok) throw new CouncilError(`git cannot read the project's rules: ${stderr}`, 'Fetch the base and run again.');
  let offset = 0;
  for (const { id, size } of blobs) {
    const start = stdout.indexOf('\n', offset) + 1;
    texts.set(id, decode(stdout.subarray(start, start + size)));
    offset = start + size + 1;
  }
  return texts;
}

function badLink(path: string): CouncilError {
  return new CouncilError(
    `${path} is a link that leads out of the project or to a secret file, so it is not read.`,
    'Put the content itself there. For a configuration kept elsewhere, pass --config FILE.',
  );
}
