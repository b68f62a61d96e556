import { basename, join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { digest } from '../common/hash.ts';
import { findRepository, type Repository } from '../git/repository.ts';

/** Where a command runs, and where it keeps things. No folder named here is sure to exist yet. */
export interface Folders {
  cwd: string;
  repository: Repository | null;
  /** The user's settings, trust decisions and audit key. */
  settingsFolder: string;
  /** This repository's runs, audit chain and workspace. Its worktrees share the folder. */
  stateFolder: string;
  /** The files that this command's `--output` names, as absolute paths. */
  outputs?: readonly string[];
}

export async function findFolders(cwd: string = process.cwd()): Promise<Folders> {
  const repository = await findRepository(cwd);
  const home = process.env.COUNCIL_HOME ? resolve(process.env.COUNCIL_HOME) : null;
  const usual = envPaths('council', { suffix: '' });
  return {
    cwd,
    repository,
    settingsFolder: home ?? usual.config,
    stateFolder: join(home ?? usual.data, 'repositories', stateName(repository)),
  };
}

function stateName(repository: Repository | null): string {
  if (!repository) return 'none';
  const { commonDir } = repository;
  const name = basename(basename(commonDir) === '.git' ? resolve(commonDir, '..') : commonDir);
  return `${name.replace(/[^\w.-]/g, '_').slice(0, 40)}-${digest(commonDir).slice(0, 10)}`;
}
