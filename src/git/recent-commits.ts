import { oneLine } from '../common/text.ts';
import type { Repository } from './repository.ts';
import { tryGit } from './run.ts';

export interface RecentCommit {
  id: string;
  short: string;
  title: string;
  author: string;
  /** "2 days ago". */
  age: string;
}

/** The newest commits of what is checked out. None before the first commit. */
export async function recentCommits({ root }: Repository, limit: number): Promise<RecentCommit[]> {
  const format = ['--no-show-signature', '--no-color', '--encoding=UTF-8', '--format=%H%x00%h%x00%an%x00%ar%x00%s'];
  const log = await tryGit(root, ['log', ...format, `-${limit}`, 'HEAD', '--']);
  return (log ? log.split('\n') : []).map((line) => {
    const [id = '', short = '', author = '', age = '', title = ''] = line.split('\0').map((one) => oneLine(one, 200));
    return { id, short, title, author, age };
  });
}
