import { CouncilError } from '../common/errors.ts';
import { oneLine } from '../common/text.ts';
import { Desk } from '../engine/desk.ts';
import { oneStage, type Procedure } from '../engine/procedure.ts';
import { openReview } from '../engine/review.ts';
import { ReviewSession } from '../engine/review-session.ts';
import type { Session } from '../engine/session.ts';
import { openVenue, type Venue, type VenueOptions } from '../engine/venue.ts';
import { carryFindings } from '../findings/carry.ts';
import { createChecker } from '../findings/evidence.ts';
import type { Finding } from '../findings/finding.ts';
import { freezeSubject } from '../subject/freeze.ts';
import type { Selection, Subject } from '../subject/subject.ts';
import { resolveTarget, type Target } from '../subject/target.ts';
import { peerBrief } from './brief.ts';
import { examineAnswer, PEER_FORM, type PeerAnswer, whatToAskAgain } from './diligence.ts';
import { planVerification, type VerifyOptions } from './plan.ts';
import { holdSeries } from './series.ts';
import { decideVerification } from './verdict.ts';

export type { VerifyOptions };

const USUAL_STAGE = 'review';
const LONGEST_NAME = 100;

/** Finds the subject (null: the branch) and the venue, whose rules come from the subject's base. */
export async function openVerifyVenue(
  selection: Selection | null,
  options: Omit<VenueOptions, 'revision'>,
): Promise<{ target: Target; venue: Venue }> {
  const { place } = options;
  const target = await resolveTarget(selection ?? { kind: 'branch' }, place);
  // Outside a repository there is no change that could loosen the rules.
  return {
    target,
    venue: await openVenue({ ...options, revision: place.repository ? target.rulesRevision : undefined }),
  };
}

/** Starts a verification. Wait for `settled`, read `run`, and `close` it. */
export async function startVerification(target: Target, given: VerifyOptions, venue: Venue): Promise<Session> {
  const { place, project } = venue;
  const subject = await freezeSubject(target, { place, config: project.config });
  const { task, stage } = namesOf(given, subject);
  const series = task && stage && !given.floorOnly ? await holdSeries(place, task, stage) : null;
  const desk = new Desk(place);
  const release = async (): Promise<void> => {
    series?.release();
    await desk.clear();
  };
  try {
    const plan = await planVerification(subject, { ...given, task, stage }, series, venue);
    const procedure = await procedureFor(subject, venue);
    const inherited = series?.previous ? carry(series.previous.findings, subject, desk) : undefined;
    const { run, close } = await openReview({ ...plan, inherited }, venue);
    const stored = { run, close: () => close().finally(release) };
    const session = new ReviewSession(stored, {
      venue,
      desk,
      procedure,
      onDecided: async () => series?.record(run.state),
    });
    session.proceed();
    return session;
  } catch (error) {
    await release();
    throw error;
  }
}

async function procedureFor({ kind }: Subject, { project }: Venue): Promise<Procedure<PeerAnswer>> {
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

async function carry(earlier: Finding[], subject: Subject, desk: Desk): Promise<Finding[]> {
  return carryFindings(earlier, createChecker(subject, await desk.workspaceOf(subject)));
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
