import { CouncilError, EXIT } from '../../common/errors.ts';
import { explain, POST_AGAIN } from '../errors.ts';
import type { OnWait, Pull } from '../host.ts';
import { HOSTS, type RepoAddress } from '../registry.ts';
import type { PostPlan } from './plan.ts';
import { findSummary, type SummaryAction } from './summary.ts';

export interface PostResult extends RepoAddress {
  run: string;
  pull_request: number;
  /** The pull request has another head than the one reviewed. */
  stale: boolean;
  summary: SummaryAction;
  url: string;
  /** The findings' ids, by what became of them. */
  posted: string[];
  already_posted: string[];
  summary_only: string[];
  /** The addresses of threads. Those in `marked_only` have the new words, but the token may not resolve or reopen. */
  resolved: string[];
  reopened: string[];
  marked_only: string[];
}

/** Carries out a plan. It looks again at what is there, so a plan that waited, or is sent twice, repeats nothing. */
export async function sendPost(plan: PostPlan, onWait: OnWait = () => {}): Promise<PostResult> {
  const { run, repo, pull_request } = plan;
  const host = HOSTS[plan.host];
  try {
    const pull = await (await host.connect(repo, onWait)).pull(pull_request);
    if (pull.head !== plan.head)
      throw new CouncilError(`The ${host.noun} has just got a new commit.`, POST_AGAIN, EXIT.inconclusive);
    return {
      run,
      host: plan.host,
      repo,
      pull_request,
      stale: plan.reviewed !== plan.head,
      ...(await sendSummary(pull, plan)),
      ...(await sendComments(pull, plan)),
      ...(await sendUpdates(pull, plan)),
    };
  } catch (error) {
    throw explain(error, host);
  }
}

async function sendSummary(pull: Pull, { summary }: PostPlan): Promise<Pick<PostResult, 'summary' | 'url'>> {
  const { action, earlier } = await findSummary(pull, summary);
  if (earlier && action === 'updated') await pull.editComment(earlier, summary.body);
  return { summary: action, url: earlier?.url ?? (await pull.addComment(summary.body)) };
}

async function sendComments(
  pull: Pull,
  { comments, already_posted, summary_only }: PostPlan,
): Promise<Pick<PostResult, 'posted' | 'already_posted' | 'summary_only'>> {
  const markerOf = ({ body }: { body: string }): string | undefined => body.split(/\r?\n/, 1)[0];
  const there = new Set((comments.length > 0 ? await pull.ownThreads() : []).map(markerOf));
  const fresh = comments.filter((draft) => !there.has(markerOf(draft)));
  const taken = fresh.length > 0 ? await pull.addThreads(fresh) : [];
  const ids = (drafts: { finding: string }[]): string[] => drafts.map(({ finding }) => finding);
  return {
    posted: ids(taken),
    already_posted: [...already_posted, ...ids(comments.filter((draft) => !fresh.includes(draft)))],
    summary_only: [...summary_only, ...ids(fresh.filter((draft) => !taken.includes(draft)))],
  };
}

async function sendUpdates(
  pull: Pull,
  { updates }: PostPlan,
): Promise<Pick<PostResult, 'resolved' | 'reopened' | 'marked_only'>> {
  const done = { resolved: [] as string[], reopened: [] as string[], marked_only: [] as string[] };
  for (const { thread, change, body } of updates) {
    const resolved = change !== 'reopened';
    const isSet = thread.resolved === resolved || (await pull.setResolved(thread, resolved));
    // The words come last, as a later post takes them to mean that all this was done.
    await pull.editThread(thread, body);
    done[isSet ? (resolved ? 'resolved' : 'reopened') : 'marked_only'].push(thread.url);
  }
  return done;
}
