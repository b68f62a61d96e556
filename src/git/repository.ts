import { tryGit } from './run.ts';

export interface Repository {
  /** The top folder of the checkout. */
  root: string;
  /** The git folder that all of the repository's worktrees share. */
  commonDir: string;
}

export async function findRepository(cwd: string): Promise<Repository | null> {
  const output = await tryGit(cwd, ['rev-parse', '--path-format=absolute', '--show-toplevel', '--git-common-dir']);
  const [root, commonDir] = output?.split('\n') ?? [];
  return root && commonDir ? { root, commonDir } : null;
}
