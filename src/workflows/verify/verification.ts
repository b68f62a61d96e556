import { CouncilError } from '../../common/errors.ts';
import { oneLine } from '../../common/text.ts';
import { type ContextOptions, openContext, type RunContext, reopenContext } from '../../engine/context.ts';
import { Desk } from '../../engine/desk.ts';
import { oneStage, type Procedure } from '../../engine/procedure.ts';
import { openReview } from '../../engine/review.ts';
import { ReviewSession } from '../../engine/review-session.ts';
import type { Session } from '../../engine/session.ts';
import type { RunState } from '../../engine/state.ts';
import { reopenRun, type StoredRun } from '../../engine/store/store.ts';
import { carryFindings, citationsIn } from '../../findings/carry.ts';
import { createMaskedChecker } from '../../findings/evidence/masked-checker.ts';
import type { Evidence, Finding } from '../../findings/finding.ts';
import { freezeSubject } from '../../subject/freeze.ts';
import type { Selection, Subject } from '../../subject/subject.ts';
import { resolveGateTarget, type Target } from '../../subject/target.ts';
import { peerBrief } from './brief.ts';
import { examineAnswer, PEER_FORM, type PeerAnswer, whatToAskAgain } from './diligence.ts';
import { openingOf } from './opening.ts';
import { planVerification, type VerifyOptions } from './plan.ts';
import { holdSeries, type Series } from './series.ts';
import { decideVerification, isIteration } from './verdict.ts';

export type { VerifyOptions };

const USUAL_STAGE = 'review';
const LONGEST_NAME = 100;

/** Finds the subject (null: the branch) and the venue, whose rules come from the subject's base. */
export async function openVerifyContext(
  selection: Selection | null,
  options: Omit<ContextOptions, 'revision'>,
): Promise<{ target: Target; context: RunContext }> {
  const { folders } = options;
  const target = await resolveGateTarget(selection ?? { kind: 'branch' }, folders);
  // Outside a repository there is no change that could loosen the rules.
  return {
    target,
    context: await openContext({ ...options, revision: folders.repository ? target.rulesRevision : undefined }),
  };
}

/** Starts a verification. Wait for `settled`, read `run`, and `close` it. */
export async function startVerification(target: Target, given: VerifyOptions, context: RunContext): Promise<Session> {
  const { folders, project } = context;
  const subject = await freezeSubject(target, { folders, config: project.config });
  const { task, stage } = namesOf(given, subject);
  const series = task && stage && !given.floorOnly ? await holdSeries(folders, task, stage) : null;
  const session = await sit(subject, series, context, async (desk) => {
    const plan = await planVerification(subject, { ...given, task, stage }, series, context);
    const inherited = series?.previous ? carry(series.previous, subject, desk) : undefined;
    return openReview({ ...plan, inherited }, context);
  });
  session.proceed();
  return session;
}

/** Asks again for what a stored verification lacks, with the seats that it had. */
export async function resumeVerification(state: RunState, options: Omit<ContextOptions, 'revision'>): Promise<Session> {
  const context = await reopenContext(state.rules, options);
  const { task, stage, iteration } = openingOf(state);
  const series =
    task && stage && iteration && !isIteration(state) ? await holdSeries(context.folders, task, stage) : null;
  const session = await sit(state.subject, series, context, () => reopenRun(state.id, context));
  session.resume();
  return session;
}

/** The session lets go of the series and the workspace when it closes. */
async function sit(
  subject: Subject,
  series: Series | null,
  context: RunContext,
  open: (desk: Desk) => Promise<StoredRun>,
): Promise<ReviewSession> {
  const desk = new Desk(context.folders);
  const release = async (): Promise<void> => {
    series?.release();
    await desk.clear();
  };
  try {
    const procedure = await procedureFor(subject, context);
    const { run, close } = await open(desk);
    const onDecided = async (): Promise<void> => series?.record(run.state);
    return new ReviewSession({ run, close: () => close().finally(release) }, { context, desk, procedure, onDecided });
  } catch (error) {
    await release();
    throw error;
  }
}

async function procedureFor({ kind }: Subject, { project }: RunContext): Promise<Procedure<PeerAnswer>> {
  const peerStage = oneStage('verify');
  return {
    // A document may well discuss the very patterns that code must not hold.
    forbidden: kind === 'documents' ? [] : (await project.preset('code-review')).forbidden,
    floorFirst: true,
    nextStage: (state) => (state.shards.length > 0 ? peerStage(state) : null),
    formOf: () => PEER_FORM,
    prompt: peerBrief,
    examine: examineAnswer,
    check: whatToAskAgain,
    decide: decideVerification,
  };
}

async function carry({ findings, subject: before }: RunState, subject: Subject, desk: Desk): Promise<Finding[]> {
  const checker = await createMaskedChecker(subject, await desk.workspaceOf(subject), citationsIn(findings));
  // Committing a faulty line takes it out of the next diff, and fixes nothing.
  const hasNewBase = before.snapshot?.base !== subject.snapshot?.base;
  const follow = (earlier: Evidence): Evidence => {
    const now = checker.follow(earlier);
    return earlier.state === 'holds' && now.state === 'outside' && (hasNewBase || wasCommitted(earlier))
      ? { ...now, state: 'holds' }
      : now;
  };
  const wasCommitted = ({ excerpt }: Evidence): boolean => excerpt.every(({ mark }) => mark === ' ');
  return carryFindings(findings, { ...checker, follow });
}

/** With neither a task nor a stage, a verification stands alone. */
function namesOf(given: VerifyOptions, { snapshot, description }: Subject): Record<'task' | 'stage', string | null> {
  const [task, stage] = (['task', 'stage'] as const).map((key) => {
    const name = given[key] ?? null;
    if (name === null || (oneLine(name) !== '' && name.length <= LONGEST_NAME)) return name && oneLine(name);
    throw new CouncilError(
      `The ${key} needs a name of 1 to ${LONGEST_NAME} characters.`,
      'Write, say, --task T-12 --stage plan.',
    );
  });
  if (!task && !stage) return { task: null, stage: null };
  return { task: task ?? snapshot?.branch ?? description, stage: stage ?? USUAL_STAGE };
}
