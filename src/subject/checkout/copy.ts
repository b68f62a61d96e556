// Outside a sandbox, only a copy keeps a command from writing to the user's dependencies: a link of any kind does not.
import { isUtf8 } from 'node:buffer';
import { constants, type Dirent, existsSync, realpathSync, type Stats, statSync } from 'node:fs';
import { chmod, copyFile, mkdir, readdir, readFile, stat, symlink, utimes, writeFile } from 'node:fs/promises';
import { dirname, join, posix, relative } from 'node:path';
import { codeOf } from '../../common/errors.ts';
import { isPresent } from '../../common/paths.ts';
import { IS_WINDOWS } from '../../process/tree.ts';
import { type Dependency, linkTarget } from './dependencies.ts';
import { NAMES_CHECKOUT, relocateText } from './relocate.ts';

export interface CopyOrder {
  root: string;
  /** The tree that gets the copies. */
  folder: string;
  signal: AbortSignal;
}

/** Where tools leave what they build from the user's code, among its dependencies. */
export const CACHES = ['.cache', '.vite', '.vite-temp', '.vitest', '.tmp', '.astro'];
const SETTINGS = /(^|\/)\.env(\.[^/]+)?$|^pip\.(conf|ini)$|^\.npmrc$/;
const LARGEST_SCRIPT = 2 ** 20;

/** Copies each dependency for which the tree has a place, on write where the file system can. Gives those. */
export async function copyDependencies(dependencies: Dependency[], order: CopyOrder): Promise<Dependency[]> {
  const wanted = dependencies.filter((dependency) => hasPlaceFor(dependency, order.folder));
  for (const dependency of wanted) {
    const copy = join(order.folder, dependency.path);
    const stats = statSync(dependency.source);
    await mkdir(dirname(copy), { recursive: true });
    await copyEntry(order, dependency, '', stats);
    // The tree's own rules may be older than the checkout's, and a builder can change them.
    if (stats.isDirectory() && !isPresent(join(copy, '.gitignore'))) await writeFile(join(copy, '.gitignore'), '*\n');
  }
  return wanted;
}

/** Whether an entry of a dependency is the user's own: build output, or settings that may hold a password. */
export function isLeftOut(entry: string, type: Dirent): boolean {
  return CACHES.includes(entry) || (!type.isDirectory() && SETTINGS.test(entry));
}

/** The tree is untrusted: a link on the way could lead the copy anywhere. */
export function hasPlaceFor({ owner, path }: Dependency, folder: string): boolean {
  const isRealFolder = (inner: string): boolean =>
    existsSync(join(folder, inner)) &&
    statSync(join(folder, inner)).isDirectory() &&
    realpathSync(join(folder, inner)) === join(realpathSync(folder), inner);
  const parent = dirname(path);
  const isReachable = isRealFolder(owner) && (isRealFolder(parent) || !isPresent(join(folder, parent)));
  return isReachable && !isPresent(join(folder, path));
}

async function copyEntry(order: CopyOrder, dependency: Dependency, entry: string, type: Dirent | Stats): Promise<void> {
  const [from, to] = [join(dependency.source, entry), join(order.folder, dependency.path, entry)];
  if (type.isDirectory()) {
    order.signal.throwIfAborted();
    await mkdir(to);
    const copies = (await readdir(from, { withFileTypes: true })).map(async (child) => {
      const path = posix.join(entry, child.name);
      if (!isLeftOut(path, child)) await copyEntry(order, dependency, path, child).catch(unlessUnreadable);
    });
    // All settle first, so that nothing is still being written when the tree is removed.
    for (const copy of await Promise.allSettled(copies)) if (copy.status === 'rejected') throw copy.reason;
  } else if (type.isSymbolicLink()) {
    const target = linkTarget(order.root, dependency, entry);
    const text = 'inTree' in target ? relative(dirname(to), join(order.folder, target.inTree)) || '.' : target.outside;
    await symlink(text, to, IS_WINDOWS && statSync(from).isDirectory() ? 'junction' : 'file');
  } else if (type.isFile()) {
    await copyFile(from, to, constants.COPYFILE_FICLONE);
    if (NAMES_CHECKOUT[dependency.ecosystem].test(entry)) await relocateFile(to, dependency, order);
    else if (entry.endsWith('.py')) await keepCompiled(from, to);
  }
}

async function relocateFile(file: string, { path, source }: Dependency, { root, folder }: CopyOrder): Promise<void> {
  const { size, mode } = await stat(file);
  if (size > LARGEST_SCRIPT) return;
  const bytes = await readFile(file);
  if (bytes.includes(0) || !isUtf8(bytes)) return;
  const text = bytes.toString();
  // One that is linked into the checkout names its real place.
  const own = source === join(root, path) ? text : relocateText(text, source, join(folder, path));
  const moved = relocateText(own, root, folder);
  if (moved === text) return;
  // Some installers make their files read-only.
  await chmod(file, mode | constants.S_IWUSR);
  await writeFile(file, moved);
}

/** Python compiles a module again unless it has the time that its bytecode records. */
async function keepCompiled(from: string, to: string): Promise<void> {
  const { atimeMs, mtimeMs } = await stat(from);
  await utimes(to, atimeMs / 1000, mtimeMs / 1000);
}

/** What has just gone, or is closed to the user, is of no use in the checkout either. */
function unlessUnreadable(error: unknown): void {
  if (codeOf(error) !== 'ENOENT' && codeOf(error) !== 'EACCES') throw error;
}
