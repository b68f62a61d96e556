// Which of a checkout's ignored files are installed dependencies. How a tree gets them is decided elsewhere.
import { existsSync, readlinkSync, realpathSync } from 'node:fs';
import { dirname, join, posix, resolve } from 'node:path';
import { matchPaths } from '../../common/globs.ts';
import { insideOf } from '../../common/paths.ts';
import { git, splitFields } from '../../git/run.ts';

export type Ecosystem = 'node' | 'python' | 'other';

/** A folder or file that a package manager wrote into the checkout. */
export interface Dependency {
  ecosystem: Ecosystem;
  /** From the top of the checkout. */
  path: string;
  /** The folder of the package that it was installed for, from the top of the checkout. */
  owner: string;
  /** Where it really is, since `path` may be a link. */
  source: string;
}

export interface Installed {
  root: string;
  dependencies: Dependency[];
  /** All else that git ignores: build output, `.env` and the like. */
  otherIgnored: string[];
}

/** A place in the tree, such as a workspace's package, or an absolute path that has nothing to do with the checkout. */
export type LinkTarget = { inTree: string } | { outside: string };

const LAYOUTS: { ecosystem: Ecosystem; name: string; beside?: string[] }[] = [
  { ecosystem: 'node', name: 'node_modules|bower_components|jspm_packages' },
  {
    ecosystem: 'node',
    name: String.raw`\.yarn/(cache|unplugged|install-state\.gz)|\.pnp\.(c?js|loader\.mjs|data\.json)`,
  },
  { ecosystem: 'node', name: String.raw`\.yarn`, beside: ['.pnp.cjs', '.pnp.js'] },
  { ecosystem: 'python', name: '__pypackages__' },
  { ecosystem: 'other', name: 'vendor|Pods' },
  // Part of such a folder may be committed.
  { ecosystem: 'other', name: 'vendor/[^/]+', beside: ['composer.json', 'Gemfile', 'go.mod'] },
  { ecosystem: 'other', name: 'deps', beside: ['mix.exs'] },
];
const PATTERNS = LAYOUTS.map((layout) => ({ ...layout, pattern: new RegExp(`^(?:(.+)/)?(?:${layout.name})$`) }));

/** Whether a file says which dependencies to install. */
export const isManifest = matchPaths(
  [
    '{package,package-lock,npm-shrinkwrap,bower,composer}.json',
    'pnpm-{lock,workspace}.yaml',
    '{yarn,bun,uv,poetry,pdm,composer,mix,Pipfile,Gemfile,Podfile}.lock',
    '{bun.lockb,pyproject.toml,setup.py,setup.cfg,Pipfile,Gemfile,Podfile,go.mod,mix.exs,*.gemspec}',
    'requirements{*,/*}.txt',
  ].map((name) => `**/${name}`),
);

export async function findInstalled(root: string): Promise<Installed> {
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const ignored = splitFields(await git(root, args)).map((path) => path.replace(/\/$/, ''));
  const dependencies: Dependency[] = [];
  const others: string[] = [];
  // Git lists a folder before its contents, and both where no rule names the folder itself.
  for (const path of ignored) {
    if (dependencies.some((dependency) => isWithin(path, dependency.path))) continue;
    const kind = recognise(root, path);
    if (kind) dependencies.push({ ...kind, path, source: realpathSync(join(root, path)) });
    else others.push(path);
  }
  const otherIgnored = others.filter((path) => !dependencies.some((dependency) => isWithin(dependency.path, path)));
  return { root, dependencies, otherIgnored };
}

/** Where the link at `entry` within a dependency must lead in another tree: never to the user's files. */
export function linkTarget(root: string, { path, source }: Dependency, entry: string): LinkTarget {
  const link = join(source, entry);
  const text = readlinkSync(link);
  const named = insideOf(root, resolve(root, path, dirname(entry), text));
  if (named !== null) return { inTree: named };
  // It may come back by way of another link, as `npm link` does.
  const outside = resolve(dirname(link), text);
  const real = existsSync(link) ? realpathSync(link) : outside;
  const own = insideOf(source, real);
  const inTree = own === null ? insideOf(root, real) : posix.join(path, own);
  return inTree === null ? { outside } : { inTree };
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

function recognise(root: string, path: string): Pick<Dependency, 'ecosystem' | 'owner'> | null {
  if (existsSync(join(root, path, 'pyvenv.cfg'))) return { ecosystem: 'python', owner: posix.dirname(path) };
  for (const { ecosystem, pattern, beside } of PATTERNS) {
    const match = pattern.exec(path);
    if (!match || !existsSync(join(root, path))) continue;
    const owner = match[1] ?? '.';
    if (!beside || beside.some((name) => existsSync(join(root, owner, name)))) return { ecosystem, owner };
  }
  return null;
}
