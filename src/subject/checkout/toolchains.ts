// Interpreters and compilers often live under HOME, beside the tokens of their registries.

import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import { findProgram } from '../../process/find-program.ts';
import type { Environment } from '../../process/launch.ts';
import { SYSTEM_PATH, systemFolders } from '../../process/system.ts';
import { isWithin } from '../../subject/checkout/dependencies.ts';

export interface Toolchains {
  readable: string[];
  /** Files in those folders that may hold a registry's password. */
  credentials: string[];
  /** With PATH. */
  variables: Environment;
}

export interface ToolchainOrder {
  /** Folders of which nothing may become readable, such as the checkout. */
  closed: string[];
  /** The project's virtual environments, whose interpreters need not be on PATH. */
  environments: string[];
  /** A new folder for links to programs whose own folder stays hidden. */
  links: string;
  /** Programs on PATH to serve beside the usual ones. */
  names?: string[];
}

/** The variable that names a manager's folder, its usual place under HOME, and the parts that hold no credentials. */
const MANAGERS: [variable: string, usual: string, parts: string[]][] = [
  ['NVM_DIR', '.nvm', ['versions']],
  ['VOLTA_HOME', '.volta', ['bin', 'tools', 'layout.v3', 'layout.v4']],
  ['COREPACK_HOME', '.cache/node/corepack', ['v1', 'lastKnownGood.json']],
  ['PYENV_ROOT', '.pyenv', ['bin', 'libexec', 'plugins', 'pyenv.d', 'shims', 'version', 'versions']],
  ['PYTHONUSERBASE', '.local', ['lib']],
  ['RBENV_ROOT', '.rbenv', ['bin', 'libexec', 'rbenv.d', 'shims', 'version', 'versions']],
  ['RUSTUP_HOME', '.rustup', ['settings.toml', 'toolchains', 'update-hashes']],
  ['CARGO_HOME', '.cargo', ['bin', 'registry', 'git/checkouts', 'git/db']],
  ['ASDF_DATA_DIR', '.asdf', ['bin', 'installs', 'lib', 'plugins', 'shims']],
  ['MISE_DATA_DIR', '.local/share/mise', ['installs']],
  ['SDKMAN_DIR', '.sdkman', ['candidates']],
];
const PROGRAMS = [
  ['node', 'npm', 'npx', 'pnpm', 'yarn', 'bun', 'deno', 'python3', 'python', 'pytest', 'uv', 'ruby', 'bundle'],
  ['go', 'gofmt', 'cargo', 'rustc', 'cc', 'c++', 'gcc', 'g++', 'clang', 'clang++', 'make', 'cmake', 'ninja'],
  ['meson', 'java', 'javac', 'php', 'perl', 'lua', 'swift', 'git', 'jq', 'bash'],
].flat();
const INSTALLED_PARTS = ['bin', 'lib', 'lib64', 'libexec', 'include', 'share', 'pyvenv.cfg', 'conf', 'release'];
const GO_PARTS = ['api', 'pkg', 'src', 'go.env', 'VERSION'];
const INSTALLATIONS = /\/(versions|installs|tools)$/;
const CREDENTIALS = ['etc/npmrc', 'pip.conf', 'etc/gemrc'];
const VERSIONS = /^((PYENV|RBENV|ASDF_\w+)_VERSION|RUSTUP_TOOLCHAIN|JAVA_HOME|GOROOT|DEVELOPER_DIR|SDKROOT)$/;

export function findToolchains({ closed, environments, links, names = [] }: ToolchainOrder): Toolchains {
  const home = realOrSame(homedir());
  const variables: Environment = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => VERSIONS.test(name)),
  );
  const searched = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  const wanted: string[] = [];
  for (const [variable, usual, parts] of MANAGERS) {
    // Its shims name their own folder, and so work under any HOME, as with sudo or in a container.
    const homes = [home, ...searched.flatMap((path) => path.split(`/${usual}/`).slice(-2, -1))];
    const places = process.env[variable] ? [process.env[variable]] : homes.map((one) => join(one, usual));
    const folder = places.map(realOrSame).find((place) => existsSync(place));
    if (!folder) continue;
    variables[variable] = folder;
    wanted.push(...parts.map((part) => join(folder, part)));
  }
  const [goPath = ''] = (process.env.GOPATH || join(home, 'go')).split(delimiter);
  const modules = realOrSame(process.env.GOMODCACHE || join(goPath, 'pkg/mod'));
  if (existsSync(modules)) variables.GOMODCACHE = modules;

  const isOpen = (path: string): boolean => !closed.some((folder) => isWithin(path, folder));
  const folders = searched.map(realOrSame).filter(isOpen);
  const programs = [...new Set([...PROGRAMS, ...names])].flatMap(
    (name) => findProgram(name, { PATH: folders.join(delimiter) }) ?? [],
  );
  const interpreters = [...programs.map((program) => dirname(dirname(program))), ...environments].flatMap(
    baseInterpreter,
  );
  const installed = [...programs, ...interpreters].flatMap((file) => [file, realOrSame(file)]);
  wanted.push(modules, ...installed.flatMap((file) => installationOf(file, home)));

  const system = systemFolders();
  const own = [...new Set(wanted)].filter((path) => existsSync(path) && isOpen(path) && !isWithin(home, path));
  const all = [...system, ...own];
  const isReadable = (path: string): boolean => all.some((folder) => isWithin(path, folder));
  rmSync(links, { recursive: true, force: true });
  mkdirSync(links);
  for (const program of programs.filter((file) => !isReadable(dirname(file)) && isReadable(realOrSame(file)))) {
    symlinkSync(realOrSame(program), join(links, basename(program)));
  }
  variables.PATH = [...new Set([links, ...folders.filter(isReadable), ...SYSTEM_PATH])].join(delimiter);
  const outermost = all.filter((path) => !all.some((folder) => folder !== path && isWithin(path, folder)));
  const credentials = own.filter((path) => INSTALLATIONS.test(path)).flatMap((path) => findCredentials(path, 3));
  return { readable: [...new Set([...outermost, links])], credentials, variables };
}

/** What a program needs of the place where it is installed. Of a folder that many share, that is only itself. */
function installationOf(file: string, home: string): string[] {
  const modules = /^.*?\/node_modules(?=\/)/.exec(file)?.[0];
  if (modules) return [modules];
  const prefix = dirname(dirname(file));
  const isShared = [home, join(home, '.local'), '/'].includes(prefix) || !existsSync(join(prefix, 'lib'));
  if (basename(dirname(file)) !== 'bin' || isShared) return file === realOrSame(file) ? [file] : [];
  const parts = existsSync(join(prefix, 'pkg/tool')) ? [...INSTALLED_PARTS, ...GO_PARTS] : INSTALLED_PARTS;
  return parts.map((part) => join(prefix, part));
}

/** Each version that a manager has installed can have settings of its own. */
function findCredentials(folder: string, depth: number): string[] {
  const files = CREDENTIALS.map((name) => join(folder, name)).filter((file) => existsSync(file));
  if (depth === 0) return files;
  const inner = readdirSync(folder, { withFileTypes: true }).filter(
    (one) => one.isDirectory() && !INSTALLED_PARTS.includes(one.name),
  );
  return [...files, ...inner.flatMap(({ name }) => findCredentials(join(folder, name), depth - 1))];
}

/** The Python that a virtual environment was made from. */
function baseInterpreter(environment: string): string[] {
  const settings = join(environment, 'pyvenv.cfg');
  const folder = existsSync(settings) && /^home\s*=\s*(\/.*?)\s*$/m.exec(readFileSync(settings, 'utf8'))?.[1];
  return folder ? [join(folder, 'python3'), realOrSame(join(environment, 'bin/python'))] : [];
}

export function realOrSame(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}
