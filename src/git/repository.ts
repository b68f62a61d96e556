import { CouncilError } from '../common/errors.ts';
import { oneLine } from '../common/text.ts';
import { runGit, tryGit } from './run.ts';

export interface Repository {
  /** The top folder of the checkout. */
  root: string;
  /** The git folder that all of the repository's worktrees share. */
  commonDir: string;
  /** This worktree's own git folder, which holds its index. */
  gitDir: string;
}

const LOCATE = ['rev-parse', '--path-format=absolute', '--show-toplevel', '--git-common-dir', '--git-dir'];

export async function findRepository(cwd: string): Promise<Repository | null> {
  const [root, commonDir, gitDir] = (await tryGit(cwd, LOCATE))?.split('\n') ?? [];
  return root && commonDir && gitDir ? { root, commonDir, gitDir } : null;
}

/** Why `findRepository` found none: git may also be missing, or distrust the folder's owner. */
export async function explainNoRepository(cwd: string): Promise<CouncilError> {
  const { stderr } = await runGit(cwd, LOCATE);
  if (stderr.includes('not a git repository')) {
    return new CouncilError(
      `There is no change to review: ${oneLine(cwd)} is not in a git repository.`,
      'Run council in a repository, or name what to review with --file or --patch.',
    );
  }
  return new CouncilError(
    `The repository could not be opened: ${oneLine(stderr, 400)}`,
    'Council needs git 2.31 or newer and a checkout that `git status` can read.',
  );
}
