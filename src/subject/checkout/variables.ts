import { existsSync, realpathSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { insideOf } from '../../common/paths.ts';
import type { Environment } from '../../process/launch.ts';
import { type Dependency, type Installed, isWithin } from './dependencies.ts';
import { findEditable } from './python.ts';

const SEARCH_PATH =
  /^((NODE_|PYTHON|GEM_|BUNDLE_)?PATH|VIRTUAL_ENV|UV_PROJECT_ENVIRONMENT|GEM_HOME|BUNDLE_GEMFILE|(PERL5|RUBY)LIB)$/i;

/** The variables under which a command in `folder` finds that tree's code and dependencies, and not the checkout's. */
export async function treeVariables(installed: Installed, folder: string): Promise<Environment> {
  const { root, dependencies } = installed;
  const relocate = (entry: string): string => {
    const path = pathInCheckout(root, entry);
    if (path === null) return entry;
    // An ignored folder of tools stays within reach.
    const belongs = existsSync(join(folder, path)) || dependencies.some((one) => isWithin(path, one.path));
    return belongs ? join(folder, path) : entry;
  };
  const variables: Environment = Object.fromEntries(
    searchPaths().map(([name, entries]) => [name, entries.map(relocate).join(delimiter)]),
  );
  const editable = (await findEditable(root)).map((path) => join(folder, path));
  if (editable.length > 0) variables.PYTHONPATH = [variables.PYTHONPATH || [], editable].flat().join(delimiter);

  // The files that hold these settings may hold passwords too, so no tree gets them.
  const hasGems = ({ path, owner }: Dependency): boolean =>
    isWithin(`${owner}/vendor/bundle`.replace(/^\.\//, ''), path) && existsSync(join(root, owner, 'vendor/bundle'));
  if (dependencies.some(hasGems)) variables.BUNDLE_PATH ??= 'vendor/bundle';
  const pipSettings = activeEnvironments(installed).map(({ source }) => join(source, 'pip.conf'));
  variables.PIP_CONFIG_FILE = process.env.PIP_CONFIG_FILE ?? pipSettings.find((file) => existsSync(file));
  return variables;
}

/** The checkout's virtual environments that the user has activated. */
export function activeEnvironments({ root, dependencies }: Installed): Dependency[] {
  const used = searchPaths().flatMap(([, entries]) => entries.flatMap((entry) => pathInCheckout(root, entry) ?? []));
  return dependencies.filter(
    ({ ecosystem, path }) => ecosystem === 'python' && used.some((one) => isWithin(one, path)),
  );
}

function searchPaths(): [name: string, entries: string[]][] {
  return Object.entries(process.env)
    .filter(([name]) => SEARCH_PATH.test(name))
    .map(([name, value = '']) => [name, value.split(delimiter)]);
}

function pathInCheckout(root: string, entry: string): string | null {
  if (!isAbsolute(entry)) return null;
  return insideOf(root, entry) ?? (existsSync(entry) ? insideOf(root, realpathSync(entry)) : null);
}
