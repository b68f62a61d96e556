// A plan and its result as lines for a person. They hold untrusted text: print them with `linesText` or `span`.
import { count, oneLine } from '../../common/text.ts';
import { HOSTS } from '../registry.ts';
import type { PostPlan } from './plan.ts';
import type { PostResult } from './send.ts';
import type { SummaryAction } from './summary.ts';

const SUMMARY: Record<SummaryAction, string> = {
  created: 'a new comment',
  updated: 'the earlier comment is edited',
  unchanged: 'no change',
  kept: 'no change, as the one there is about a later commit',
};

/** What would be done, a line for each thing. With `inFull`, then every text as it would be sent. */
export function previewPost(plan: PostPlan, { inFull = false } = {}): string[] {
  const { summary, comments, updates } = plan;
  const placeOf = ({ path, first, last }: PostPlan['comments'][number]): string =>
    `${oneLine(path)}:${first}${last > first ? `-${last}` : ''}`;
  const overview = [
    `To post on ${nameOf(plan)}: ${plan.url}`,
    ...plan.warnings,
    `Summary: ${SUMMARY[summary.action]}`,
    `New comments: ${comments.length || 'none'}`,
    ...comments.map((one) => `  ${one.finding} ${one.severity} · ${placeOf(one)} · ${oneLine(one.title, 120)}`),
    ...updates.map(({ thread, change }) => {
      const what = change === 'reopened' ? 'Reopen, as its finding is back' : `Resolve as ${change}`;
      return `${what}: ${oneLine(thread.path)} · ${thread.url}`;
    }),
    ...listed({ 'Posted before': plan.already_posted, 'In the summary only': plan.summary_only }),
  ];
  if (!inFull) return overview;
  const text = (title: string, body: string): string[] => [
    '',
    `── ${title}`,
    ...body
      .replace(/^.*\n+/, '')
      .trimEnd()
      .split('\n'),
  ];
  return [
    ...overview,
    ...(['created', 'updated'].includes(summary.action) ? text('Summary', summary.body) : []),
    ...comments.flatMap((one) => text(`${one.finding} on ${placeOf(one)}`, one.body)),
  ];
}

export function postedLines(result: PostResult): string[] {
  const marked = count(result.marked_only.length, 'thread');
  return [
    `Summary ${result.summary} on ${nameOf(result)}: ${result.url}`,
    ...(result.stale ? ['This run did not review its latest commit, so no line got a comment.'] : []),
    ...listed({
      'New comments': result.posted,
      'Posted before': result.already_posted,
      'In the summary only': result.summary_only,
      Resolved: result.resolved,
      Reopened: result.reopened,
    }),
    ...(result.marked_only.length > 0 ? [`Only edited: ${marked}. ${HOSTS[result.host].remedies.resolve}`] : []),
  ];
}

function nameOf({ host, pull_request }: PostPlan | PostResult): string {
  return `${HOSTS[host].noun} ${HOSTS[host].sign}${pull_request}`;
}

function listed(lists: Record<string, string[]>): string[] {
  return Object.entries(lists).flatMap(([label, items]) => (items.length > 0 ? `${label}: ${items.join(', ')}` : []));
}
