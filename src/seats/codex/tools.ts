// What Codex's sandbox must open, beyond its `:minimal`, for programs to run.

import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import { isFolder } from '../../common/paths.ts';
import { scratchFolder } from '../../process/scratch.ts';
import { IS_LINUX, systemFolders } from '../../process/system.ts';
import { isWithin } from '../../subject/checkout/dependencies.ts';
import type { Toolchains } from '../../subject/checkout/toolchains.ts';
import { findToolchains, realOrSame } from '../../subject/checkout/toolchains.ts';

/** On macOS, `:minimal` has only parts of these. */
const MINIMAL = IS_LINUX ? /^\/(usr|s?bin|lib\w*|etc)(\/|$)/ : /^\/(usr\/)?s?bin$/;
/** By a folder that tells what keeps the tools, the folders beside it that they need. None holds settings or data. */
const KEEPERS = {
  Cellar: ['Cellar', 'Frameworks', 'include', 'lib', 'opt', 'share'],
  shims: ['bin', 'installs', 'libexec', 'plugins', 'version', 'versions'],
};

/** On macOS, even `git` and `python3` in /usr/bin only lead to /Library/Developer. */
export function reviewerTools(): Toolchains {
  const readable = process.platform === 'darwin' ? systemFolders().filter((path) => !MINIMAL.test(path)) : [];
  return { readable, credentials: [], variables: {} };
}

/** Every program on the user's PATH, and the installation that its link or shim leads to. */
export function builderTools(): Toolchains {
  const searched = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute).map(realOrSame);
  const folders = [...new Set(searched)].filter((path) => isFolder(path) && !isWithin(realOrSame(homedir()), path));
  const own = folders.filter((path) => !MINIMAL.test(path) || path.startsWith('/usr/local/'));
  const links = scratchFolder('links');
  const names = own.flatMap(namesIn);
  const { readable, credentials, variables } = findToolchains({ closed: [], environments: [], links, names });
  const kept = own.flatMap((folder) =>
    Object.entries(KEEPERS)
      .filter(([sign]) => (sign === 'shims' ? basename(folder) === sign : existsSync(join(dirname(folder), sign))))
      .flatMap(([, parts]) => parts.map((part) => join(dirname(folder), part))),
  );
  const all = [...new Set([...readable, ...own, ...kept])].filter((path) => existsSync(path) && !MINIMAL.test(path));
  return {
    readable: all.filter((path) => !all.some((folder) => folder !== path && isWithin(path, folder))),
    credentials,
    variables: { ...variables, PATH: [links, ...folders].join(delimiter) },
  };
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
