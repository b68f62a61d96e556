import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { isSecretFile } from '../../common/secret-files.ts';
import { type Dependency, findInstalled, isWithin } from '../checkout/dependencies.ts';
import { SKIPPED } from '../skip.ts';
import type { DependencySource, Subject } from '../subject.ts';

const MOST_FOLDERS = 20;
// Beside none of these, an ignored `vendor` or `Pods` may hold anything.
const MANIFESTS = ['composer.json', 'Gemfile', 'go.mod', 'mix.exs', 'Podfile'];
/** Where pnpm, Bun, Deno and Yarn keep packages. Other dot folders, such as `.cache`, hold builds of the user's code. */
const STORE = /^\.(pnpm|bun|deno|store)$/;
// The CLIs read their rules as patterns, so no rule could be trusted to hide such a path.
const PATTERN_SYNTAX = /[*?[\]{}()\\\p{Cc}]/u;

/** The installed packages of the checkout's top and of the folders above the subject's files. Never rejects. */
export async function findDependencySource({ files }: Subject, root: string): Promise<DependencySource[]> {
  const installed = await findInstalled(root).catch(() => null);
  // A rule that the change adds does not turn the user's folder into a dependency.
  const newlyIgnored = files
    .filter(({ skipped }) => skipped === SKIPPED.ignored)
    .map(({ path }) => path.replace(/\/$/, ''));
  const used = (installed?.dependencies ?? [])
    .filter(({ owner }) => owner === '.' || files.some(({ path }) => isWithin(path, owner)))
    .filter(({ path }) => !newlyIgnored.some((folder) => isWithin(path, folder)))
    .sort((a, b) => a.path.length - b.path.length);
  const found = await Promise.all(used.slice(0, MOST_FOLDERS).map((one) => sourceOf(one, root).catch(() => [])));
  return found.flat().filter(({ folder, hidden }) => ![folder, ...hidden].some((path) => PATTERN_SYNTAX.test(path)));
}

async function sourceOf(dependency: Dependency, root: string): Promise<DependencySource[]> {
  const levels = dependency.ecosystem === 'other' ? 2 : 1;
  return Promise.all(
    packageFolders(dependency, root).map(async (folder) => ({
      folder,
      hidden: await listPrivate(folder, levels, true),
    })),
  );
}

function packageFolders({ ecosystem, path, owner, source }: Dependency, root: string): string[] {
  if (!statSync(source).isDirectory()) return [];
  if (ecosystem === 'python') {
    // The rest of an environment holds `pip.conf`, and scripts that users add their keys to.
    const versions = existsSync(join(source, 'lib')) ? readdirSync(join(source, 'lib')) : [];
    return versions
      .map((version) => join(source, 'lib', version, 'site-packages'))
      .filter((folder) => existsSync(folder) && realpathSync(folder) === folder);
  }
  const isPackages =
    ecosystem === 'node' ? !path.includes('.yarn') : MANIFESTS.some((name) => existsSync(join(root, owner, name)));
  // A link of that name may lead anywhere.
  return isPackages && basename(source) === basename(path) ? [source] : [];
}

/** Tools' caches, and the credentials that a copied or cloned package has at its top, which lies `levels` below. */
async function listPrivate(folder: string, levels: number, isTop = false): Promise<string[]> {
  const holdsCaches = isTop || basename(folder) === 'node_modules';
  const entries = await readdir(folder, { withFileTypes: true });
  const found = entries.map(async (entry) => {
    const { name } = entry;
    const path = join(folder, name);
    // A sandbox lets no link lead to what it does not grant.
    if (entry.isSymbolicLink()) return [];
    if (holdsCaches && STORE.test(name)) return listPrivate(path, 1);
    if ((holdsCaches && name.startsWith('.')) || name === '.git') return [path];
    if (!entry.isDirectory()) return isSecretFile(name) ? [path] : [];
    if (name === 'node_modules' || name.startsWith('@')) return listPrivate(path, 1);
    return levels > 0 ? listPrivate(path, levels - 1) : [];
  });
  return (await Promise.all(found)).flat();
}
