import { shortCommit } from '../../common/hash.ts';
import { freezeCommits } from '../../engine/commit-subject.ts';
import { caveatOf } from '../../engine/coverage.ts';
import { houseRules } from '../../engine/house-rules.ts';
import { findingHeadline } from '../../engine/prompts/finding-text.ts';
import { membersOf, outcomeOf } from '../../engine/queries.ts';
import { planReview } from '../../engine/review/plan.ts';
import { runReview } from '../../engine/review/runner.ts';
import type { Run } from '../../engine/run.ts';
import type { RunState } from '../../engine/state.ts';
import { awaitsRuling } from '../../findings/blocking.ts';
import { counts } from '../../findings/finding.ts';
import { isFinal } from './agenda.ts';
import type { Verdict } from './events.ts';
import { reviewKindOf, reviewsOf } from './kind.ts';
import { commitReviewFile, reviewText } from './review-file.ts';
import type { PairRound } from './state.ts';
import { type PairTurn, seatFailed, type TurnEnd, takeAnswers } from './turn.ts';

/** Reviews all the work up to a round's commit, in a child run, and commits the review file. */
export async function reviewRound(turn: PairTurn, round: PairRound): Promise<TurnEnd> {
  const { context, state, signal } = turn;
  const description = `the pair's work up to ${shortCommit(round.commit)}`;
  const subject = await freezeCommits(state.seats.impl.worktree.start, round.commit, description, context);
  const notes: string[] = [];
  const order = {
    request: state.task,
    subject,
    input: undefined,
    parent: state.id,
    // At the pair's start nobody knew which folders the work would touch.
    rules: { ...state.rules, guidelines: await houseRules(context, subject, notes) },
    previous: state.verdicts.at(-1)?.run,
  };
  const plan = await planReview(reviewKindOf(turn, round), order, context);
  if (plan.start.shards.length === 0 && !isFinal(round))
    return { events: [{ type: 'passed-over', round: round.round }] };
  const run = await runReview({ ...plan, notes: [...notes, ...plan.notes] }, context, {
    signal,
    onRun: (begun) => turn.begin(begun),
  });
  return run.state.status === 'finished' ? conclude(turn, round, run) : { events: [] };
}

async function conclude(turn: PairTurn, round: PairRound, run: Run): Promise<TurnEnd> {
  const { state: review } = run;
  const speaker = membersOf(review)[0] ?? turn.state.seats.review.participant;
  const { outcome = 'inconclusive', reasons = [] } = review.decision ?? {};
  if (outcome === 'inconclusive') {
    const failure = review.turns.findLast((one) => one.failure)?.failure;
    if (failure) return seatFailed(turn, speaker, failure);
    const remedy = 'Look at it yourself: collapse the pair, then `council pair done impl --override "why"`.';
    return { events: [], error: { kind: 'seat_failed', reason: reasons.join(' '), remedy } };
  }

  const { commit } = round;
  const verdict = { ...verdictOn(review, commit), round: round.round, final: isFinal(round) };
  await commitReviewFile(turn, speaker, verdict);
  const events = takeAnswers(turn, run, speaker, reviewsOf(review));
  events.push({ type: 'reviewed', verdict });
  if (verdict.verdict === 'BLOCK' || !verdict.final) {
    events.push({
      type: 'sent',
      message: { kind: 'challenge', from: 'review', to: 'impl', text: verdict.text, commit },
    });
  }
  return { events };
}

/** What a decided review says of a commit, after any word of the user's. */
export function verdictOn(review: RunState, commit: string): Omit<Verdict, 'round' | 'final'> {
  const word = outcomeOf(review) === 'pass' ? 'PASS' : 'BLOCK';
  return {
    verdict: word,
    commit,
    run: review.id,
    findings: review.findings.filter((finding) => counts(finding) || awaitsRuling(finding)).map(findingHeadline),
    caveat: caveatOf(review),
    byUser: review.override !== null,
    text: `${word} on ${shortCommit(commit)}.\n${reviewText(review)}`,
  };
}
