import { homedir, tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import type { Folders } from '../../config/folders.ts';
import { privateInSystem } from '../../process/system.ts';
import { type Installed, isWithin } from '../../subject/checkout/dependencies.ts';
import { findEditable } from '../../subject/checkout/python.ts';
import { findToolchains, realOrSame } from '../../subject/checkout/toolchains.ts';
import { activeEnvironments } from '../../subject/checkout/variables.ts';
import { boxIn, type Filling } from '../sandbox/box.ts';
import type { Sandbox } from '../sandbox/run.ts';

const VARIABLES = {
  LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8',
  TZ: 'UTC',
  TERM: 'dumb',
  NO_COLOR: '1',
  CI: '1',
  // Without these, tools wait for a network or try to install what is there already.
  npm_config_offline: 'true',
  npm_config_loglevel: 'error',
  npm_config_update_notifier: 'false',
  npm_config_manage_package_manager_versions: 'false',
  pnpm_config_verify_deps_before_run: 'false',
  COREPACK_ENABLE_NETWORK: '0',
  UV_OFFLINE: '1',
  UV_NO_SYNC: '1',
  CARGO_NET_OFFLINE: 'true',
  GOPROXY: 'off',
};

/** What a project's runs may read, and their environment. It is the same for both sides. */
export async function describeSandbox(
  site: string,
  filling: Filling,
  installed: Installed,
  folders: Folders,
  copies: string[],
): Promise<Sandbox> {
  const { root, dependencies } = installed;
  const tree = join(boxIn(site), 'tree');
  const closed = [
    root,
    folders.repository?.commonDir ?? root,
    dirname(folders.stateFolder),
    folders.settingsFolder,
  ].map(realOrSame);
  const pythons = [...activeEnvironments(installed), ...dependencies.filter(({ ecosystem }) => ecosystem === 'python')];
  const environments = [...copies, ...pythons.map(({ source }) => source)];
  const { readable, credentials, variables } = findToolchains({ closed, environments, links: join(site, 'bin') });
  const python = (activeEnvironments(installed)[0] ?? pythons.find(({ owner }) => owner === '.') ?? pythons[0])?.path;
  const programs = [join(tree, 'node_modules/.bin'), ...(python ? [join(tree, python, 'bin')] : [])];
  const editable = (await findEditable(root)).map((path) => join(tree, path));
  const linked = dependencies.filter(({ path, source }) => source !== join(root, path));
  // What lies in no readable folder is hidden already.
  const hidden = [...closed, realOrSame(homedir()), realOrSame(tmpdir()), ...credentials, ...privateInSystem()].filter(
    (path) => readable.some((folder) => isWithin(path, folder) && path !== folder),
  );
  return {
    site,
    filling,
    readable,
    hidden,
    aliases: [[root, tree], ...linked.map(({ path, source }): [string, string] => [source, join(tree, path)])],
    variables: {
      ...VARIABLES,
      ...variables,
      PATH: [...programs, variables.PATH].join(delimiter),
      VIRTUAL_ENV: python && join(tree, python),
      PYTHONPATH: editable.join(delimiter) || undefined,
      GOCACHE: join(boxIn(site), 'cache/go'),
    },
  };
}
