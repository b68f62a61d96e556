import type { Octokit } from '@octokit/rest';
import type { Result } from '../report/result/result.ts';
import { summaryBody } from './bodies.ts';
import { summaryMarker, summaryPrefix } from './markers.ts';
import type { Pull } from './pull.ts';

export interface Posting {
  github: Octokit;
  pull: Pull;
  /** Who posts. Anyone can write a comment that bears a mark, so only this login's are believed. */
  login: string;
  result: Result;
}

export interface SummaryPosted {
  /** `kept`: the comment is about the latest commit, and this run is not. */
  summary: 'created' | 'updated' | 'unchanged' | 'kept';
  url: string;
}

/** Writes the one summary comment, or edits it in place. */
export async function postSummary({ github, pull, login, result }: Posting): Promise<SummaryPosted> {
  const { owner, repo, pull_number: issue_number } = pull.address;
  const body = summaryBody(result, pull);
  const comments = await github.paginate(github.issues.listComments, { owner, repo, issue_number, per_page: 100 });
  const earlier = comments.find(({ user, body }) => user?.login === login && body?.startsWith(summaryPrefix(result)));
  if (!earlier) {
    const { data } = await github.issues.createComment({ owner, repo, issue_number, body });
    return { summary: 'created', url: data.html_url };
  }
  const url = earlier.html_url;
  if (earlier.body?.trim() === body.trim()) return { summary: 'unchanged', url };
  // The job of an earlier push may finish after that of a later one.
  if (pull.reviewed !== pull.head && earlier.body?.startsWith(summaryMarker(result, pull.head)))
    return { summary: 'kept', url };
  await github.issues.updateComment({ owner, repo, comment_id: earlier.id, body });
  return { summary: 'updated', url };
}
