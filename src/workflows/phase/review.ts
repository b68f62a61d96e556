import { oneLine } from '../../common/text.ts';
import { type RunContext } from '../../engine/context.ts';
import type { News } from '../../engine/driver.ts';
import type { Rules } from '../../engine/events.ts';
import { renderPrompt } from '../../engine/prompts/render.ts';
import { subjectView } from '../../engine/prompts/subject-view.ts';
import type { ReviewKind } from '../../engine/review/kind.ts';
import { oneStage } from '../../engine/review/kind.ts';
import { planReview } from '../../engine/review/plan.ts';
import { runReview } from '../../engine/review/runner.ts';
import { planShards } from '../../engine/review/shard-plan.ts';
import type { Run } from '../../engine/run.ts';
import { baseRules } from '../../engine/run-start.ts';
import { chooseReviewer } from '../../engine/seating.ts';
import type { RunState } from '../../engine/state.ts';
import type { Subject } from '../../subject/subject.ts';
import type { Packet } from './packet.ts';
import type { Phase } from './plan/parse.ts';
import { nonGoalsOf } from './results.ts';
import type { CommandResult } from './ruling.ts';
import type { PhaseState } from './state.ts';
import { decideReview, missingFrom, type PhaseReviewAnswer, REVIEW_FORM, REVIEW_STAGE } from './verdict.ts';
import { requireUninterrupted, type StepObserver } from './work.ts';

/** A packet that got through the gate's own checks, with what they found. */
export interface Submission {
  state: PhaseState;
  phase: Phase;
  subject: Subject;
  packet: Packet;
  commands: CommandResult[];
  warnings: string[];
}

export interface TurnObserver extends StepObserver {
  /** Hears of each builder's turn and each review, as it starts. */
  onRun?: (run: Run) => void;
}

/** A step's progress as the news that a driver would tell. */
export function observerOf(tell: (news: News) => void, signal: AbortSignal): Required<TurnObserver> {
  return {
    signal,
    onActivity: (activity) => tell({ type: 'line', text: `… ${oneLine(activity, 160)}` }),
    onRun: (run) => tell({ type: 'run', run }),
  };
}

const LONGEST_CONTEXT = 12_000;
const USUAL_REVIEWERS = ['codex', 'claude'];

/** Has the reviewer judge the phase, in a run of its own. */
export async function reviewPhase(
  submission: Submission,
  context: RunContext,
  observer: TurnObserver,
): Promise<RunState> {
  const { state, phase, subject } = submission;
  const request = `Review ${phase.id}: ${phase.title}`;
  const previous = state.rulings.findLast((ruling) => ruling.phase === phase.id && ruling.review)?.review;
  const rules = await phaseRules(subject, context);
  const order = { request, subject, input: undefined, parent: state.id, rules, previous };
  const run = await runReview(await planReview(reviewKindOf(submission), order, context), context, observer);
  requireUninterrupted(observer.signal);
  return run.state;
}

/** The house rules come from the checkout, where they are watched, since a phase's base is no commit of the user's. */
export function phaseRules(subject: Subject, context: RunContext): Promise<Rules> {
  return baseRules(context, { ...subject, snapshot: null });
}

/** What prompts/parts/phase.md needs. */
export function planView(state: PhaseState, phase: Phase): object {
  const { plan, profile, carryforwards, resumption } = state;
  return {
    phase,
    outline: plan.phases.map(({ id, title }) => `${id}: ${title}${state.progress[id]?.done ? ' (done)' : ''}`),
    context: plan.context.slice(0, LONGEST_CONTEXT),
    nonGoals: nonGoalsOf(state, phase),
    profileRules: profile.rules,
    carryforwards,
    hasCarryforwards: carryforwards.length > 0,
    userWord: resumption?.reason,
  };
}

function reviewKindOf({
  state,
  phase,
  packet,
  commands,
  warnings,
}: Submission): ReviewKind<undefined, undefined, PhaseReviewAnswer> {
  const view = {
    ...planView(state, phase),
    packet: JSON.stringify({ ...packet, patch_dispositions: undefined }, null, 1),
    commands: commands.map((result) => ({ ...result, output: result.state === 'passed' ? '' : result.output })),
    warnings,
    earlier: describeEarlier(state, packet),
  };
  return {
    name: 'phase',
    skipsDoneWhen: true,
    async setUp({ subject }, context) {
      const needs = { named: state.reviewer, prefers: USUAL_REVIEWERS, author: state.builder };
      const { author, reviewer } = await chooseReviewer(needs, context);
      return {
        participants: reviewer ? [reviewer] : [],
        rules: { author },
        terms: undefined,
        // A phase that changed no text still needs its verdict.
        ...(planShards(subject, [], []).length === 0 && { shards: [{ parts: [] }] }),
      };
    },
    nextStage: oneStage(REVIEW_STAGE),
    formOf: () => REVIEW_FORM,
    prompt: (turn) => renderPrompt('phase-review', { ...subjectView(turn), ...view }, turn.world),
    check: (answer) => missingFrom(answer, state),
    decide: (review) => decideReview(review, phase, state),
  };
}

/** Each target of this phase so far, with the builder's answer from the packet that followed. */
function describeEarlier({ rulings, current }: PhaseState, latest: Packet): string {
  const judged = rulings.filter(({ phase, packet }) => phase === current && packet);
  return judged
    .flatMap(({ targets, nextAction, decision }, round) => [
      ...(decision === 'REDIRECT' && nextAction ? [`- Redirected: ${oneLine(nextAction, 600)}`] : []),
      ...targets.map(({ title, evidence }, index) => {
        const answer = (judged[round + 1]?.packet ?? latest).patch_dispositions[index];
        const said = [answer?.disposition ?? 'no answer', answer?.file, answer?.rebuttal].filter(Boolean).join(': ');
        return `- ${oneLine(title)}. ${oneLine(evidence, 600)}\n  The builder: ${oneLine(said, 2000)}`;
      }),
    ])
    .join('\n');
}
