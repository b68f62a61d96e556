import { oneLine } from '../common/text.ts';
import type { Folders } from '../config/folders.ts';
import { tryGit } from '../git/run.ts';

/** Who is acting: in CI the person who started the job, else git's user, else the login. */
export async function whoActs({ cwd }: Folders): Promise<string> {
  const { env } = process;
  const actor = env.GITHUB_TRIGGERING_ACTOR || env.GITHUB_ACTOR || env.GITLAB_USER_LOGIN;
  const author = actor || (await tryGit(cwd, ['var', 'GIT_AUTHOR_IDENT']))?.replace(/ \d+ [+-]\d+$/, '');
  return oneLine(author || env.USER || env.USERNAME || 'unknown');
}
