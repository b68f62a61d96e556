import { accessSync, constants, mkdirSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import type { Environment } from '../process/launch.ts';
import { scratchFolder } from '../process/scratch.ts';
import type { Repository } from './repository.ts';
import { splitFields, tryGit } from './run.ts';

/** A repository as council works in it: git reads the user's objects and writes new ones to a folder of ours. */
export interface ObjectStore extends Repository {
  env: Environment;
}

/** All that reading objects needs. */
export type Objects = Pick<ObjectStore, 'root' | 'env'>;

let scratchObjects: string | undefined;

export function openObjects(repository: Repository, stateFolder: string): ObjectStore {
  const theirs = join(repository.commonDir, 'objects');
  const env = {
    GIT_OBJECT_DIRECTORY: objectFolder(stateFolder),
    // Quoted, as the path may hold the list's separator.
    GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(theirs),
  };
  return { ...repository, env };
}

/** Variables under which git runs no hook and no filter, whatever `.gitattributes` names. */
export async function inertEnvironment(root: string, more: Record<string, string> = {}): Promise<Environment> {
  const filters = splitFields(
    (await tryGit(root, ['config', '-z', '--name-only', '--get-regexp', '^filter\\.'])) ?? '',
  );
  return configEnvironment({
    ...Object.fromEntries(filters.map((key) => [key, key.endsWith('.required') ? 'false' : ''])),
    'core.hooksPath': devNull,
    'core.safecrlf': 'false',
    // A split index would leave its shared half in the user's git folder.
    'core.splitIndex': 'false',
    'submodule.recurse': 'false',
    ...more,
  });
}

/** Variables that add to git's configuration. */
export function configEnvironment(config: Record<string, string>): Environment {
  const settings = Object.entries(config);
  const first = Number(process.env.GIT_CONFIG_COUNT) || 0;
  const env: Environment = { GIT_CONFIG_COUNT: String(first + settings.length) };
  for (const [index, [key, value]] of settings.entries()) {
    env[`GIT_CONFIG_KEY_${first + index}`] = key;
    env[`GIT_CONFIG_VALUE_${first + index}`] = value;
  }
  return env;
}

export function keptObjectFolder(stateFolder: string): string {
  return join(stateFolder, 'objects');
}

function objectFolder(stateFolder: string): string {
  const folder = keptObjectFolder(stateFolder);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    accessSync(folder, constants.W_OK);
    return folder;
  } catch {
    scratchObjects ??= scratchFolder('objects');
    return scratchObjects;
  }
}
