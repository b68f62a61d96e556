import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { findRepository, type Repository } from '../git/repository.ts';
import { findStateFolder } from './state-folder/find.ts';
import type { Move } from './state-folder/moves.ts';

/** Where a command runs, and where it keeps things. No folder named here is sure to exist. */
export interface Folders {
  cwd: string;
  repository: Repository | null;
  /** The user's settings, trust decisions and audit key. */
  settingsFolder: string;
  /** This repository's runs, audit chain and workspace. Its worktrees share the folder. */
  stateFolder: string;
  /** Where the repository and its checkouts have been before, for the paths that the record holds. */
  moves?: readonly Move[];
  /** The files that this command's `--output` names, as absolute paths. */
  outputs?: readonly string[];
}

export async function findFolders(cwd: string = process.cwd()): Promise<Folders> {
  const repository = await findRepository(cwd);
  const home = process.env.COUNCIL_HOME ? resolve(process.env.COUNCIL_HOME) : null;
  const usual = envPaths('council', { suffix: '' });
  const repositories = join(home ?? usual.data, 'repositories');
  const state = repository && (await findStateFolder(repositories, repository));
  return {
    cwd,
    repository,
    settingsFolder: home ?? usual.config,
    stateFolder: state?.folder ?? join(repositories, 'none'),
    moves: state?.moves,
  };
}
