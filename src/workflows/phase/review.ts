import { oneLine } from '../../common/text.ts';
import { baseRules, type RunContext } from '../../engine/context.ts';
import { Desk } from '../../engine/desk.ts';
import type { Participant, RunStart } from '../../engine/events.ts';
import { oneStage, type Procedure } from '../../engine/procedure.ts';
import { renderPrompt } from '../../engine/prompts/render.ts';
import { subjectView } from '../../engine/prompts/subject-view.ts';
import { openReview } from '../../engine/review.ts';
import { ReviewSession } from '../../engine/review-session.ts';
import type { Run } from '../../engine/run.ts';
import { chooseSeats, toReviewer } from '../../engine/seating.ts';
import { planShards } from '../../engine/shard-plan.ts';
import type { RunState } from '../../engine/state.ts';
import type { Subject } from '../../subject/subject.ts';
import type { Packet } from './packet.ts';
import type { Phase } from './plan/parse.ts';
import type { CommandResult } from './ruling.ts';
import type { PhaseState } from './state.ts';
import { decideReview, missingFrom, REVIEW_FORM, REVIEW_STAGE, type Review } from './verdict.ts';
import { requireUninterrupted, type Watch } from './work.ts';

/** A packet that got through the gate's own checks, with what they found. */
export interface Submission {
  state: PhaseState;
  phase: Phase;
  subject: Subject;
  packet: Packet;
  commands: CommandResult[];
  warnings: string[];
}

export interface TurnWatch extends Watch {
  /** Hears of each builder's turn and each review, as it starts. */
  onRun?: (run: Run) => void;
}

const LONGEST_CONTEXT = 12_000;

/** Has the reviewer judge the phase, in a run of its own. */
export async function reviewPhase(
  submission: Submission,
  context: RunContext,
  { signal, onRun }: TurnWatch,
): Promise<RunState> {
  const { state, phase, subject } = submission;
  const participants = await seatReviewer(state, context);
  const start = await childStart(state, `Review ${phase.id}: ${phase.title}`, subject, context);
  const shards = planShards(
    subject,
    participants.map(({ seat }) => context.seatRegistry.seat(seat)),
    start.rules.guidelines,
  );
  // A phase that changed no text still needs its verdict.
  start.shards = shards.length > 0 ? shards : [{ parts: [] }];

  const stored = await openReview({ start, participants, notes: [] }, context);
  const desk = new Desk(context.folders);
  const session = new ReviewSession(stored, { context, desk, procedure: procedureOf(submission) });
  const interrupt = (): void => void session.close();
  signal?.addEventListener('abort', interrupt);
  try {
    requireUninterrupted(signal);
    onRun?.(session.run);
    session.proceed();
    await session.settled();
    requireUninterrupted(signal);
    return session.run.state;
  } finally {
    signal?.removeEventListener('abort', interrupt);
    await session.close();
    await desk.clear();
  }
}

export async function childStart(
  state: PhaseState,
  request: string,
  subject: Subject,
  context: RunContext,
): Promise<RunStart> {
  // The house rules come from the checkout, where they are watched, since a phase's base is no commit of the user's.
  const rules = await baseRules(context, { ...subject, snapshot: null });
  return { kind: 'phase', request, subject, shards: [], rules, lineage: null, parent: state.id, scripted: false };
}

/** What prompts/parts/phase.md needs. */
export function planView(state: PhaseState, phase: Phase): object {
  const { plan, profile, carryforwards, resumption } = state;
  return {
    phase,
    outline: plan.phases.map(({ id, title }) => `${id}: ${title}${state.progress[id]?.done ? ' (done)' : ''}`),
    context: plan.context.slice(0, LONGEST_CONTEXT),
    profileRules: profile.rules,
    carryforwards,
    hasCarryforwards: carryforwards.length > 0,
    userWord: resumption?.reason,
  };
}

async function seatReviewer({ reviewer, builder }: PhaseState, { seatRegistry }: RunContext): Promise<Participant[]> {
  const beside = builder ?? { seat: 'claude', model: null };
  const defaults = ['codex', 'claude'].filter((seat) => seat !== beside.seat);
  const [choice] = await chooseSeats([{ named: reviewer, defaults }], seatRegistry, builder ? [builder] : []);
  return choice ? [toReviewer(choice, seatRegistry)] : [];
}

function procedureOf({ state, phase, packet, commands, warnings }: Submission): Procedure<Review> {
  const view = {
    ...planView(state, phase),
    packet: JSON.stringify({ ...packet, patch_dispositions: undefined }, null, 1),
    commands: commands.map((result) => ({ ...result, output: result.state === 'passed' ? '' : result.output })),
    warnings,
    earlier: describeEarlier(state, packet),
  };
  return {
    forbidden: [],
    nextStage: oneStage(REVIEW_STAGE),
    formOf: () => REVIEW_FORM,
    prompt: ({ state: review, shard, seat, workspace, world }) =>
      renderPrompt(
        'phase-review',
        { ...subjectView(review, review.shards[shard] ?? { parts: [] }, seat, workspace), ...view },
        world,
      ),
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
