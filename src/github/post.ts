import type { Folders } from '../config/folders.ts';
import { maskAnswer } from '../engine/answers/mask.ts';
import type { RunState } from '../engine/state.ts';
import { resultOf } from '../report/result/result.ts';
import { reportToActions, warnInActions, wasReportedToActions } from './actions.ts';
import { connect, whoPosts } from './client.ts';
import { inActions } from './environment.ts';
import { explain, isForbidden } from './errors.ts';
import { type InlinePosted, postInline } from './inline.ts';
import { findPull, type PullFlags } from './pull.ts';
import { postSummary, type SummaryPosted } from './summary.ts';

export type PostResult =
  | { run: string; summary: 'refused' }
  /** `stale`: the pull request has another head than the one reviewed. */
  | ({ run: string; pull_request: number; stale: boolean } & SummaryPosted & InlinePosted);

/** Puts a run on its pull request. In Actions the job's own summary comes first, so a refusal loses nothing. */
export async function postRun(state: RunState, folders: Folders, flags: PullFlags): Promise<PostResult> {
  // Masked once more, as the request and this process's own token have met no scanner yet.
  const { answer: result } = await maskAnswer(resultOf(state), '');
  const { run } = result;
  if (inActions() && !wasReportedToActions(result)) reportToActions(result);
  try {
    const github = await connect((seconds) => process.stderr.write(`Asking GitHub again in ${seconds}s…\n`));
    const pull = await findPull(github, state.subject, folders, flags);
    const posting = { github, pull, result, login: await whoPosts(github) };
    const about = { run, pull_request: pull.address.pull_number, stale: pull.reviewed !== pull.head };
    return { ...about, ...(await postSummary(posting)), ...(await postInline(posting, state)) };
  } catch (error) {
    if (!inActions() || !isForbidden(error)) throw explain(error);
    warnInActions("The token may not comment: it is a fork's, or lacks `pull-requests: write`. See the job summary.");
    return { run, summary: 'refused' };
  }
}
