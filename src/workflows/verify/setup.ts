import { CouncilError } from '../../common/errors.ts';
import { oneLine } from '../../common/text.ts';
import type { SeatRef } from '../../config/config.ts';
import { requireStore } from '../../engine/confinement.ts';
import { type RunContext } from '../../engine/context.ts';
import type { ReviewOrder, ReviewSetup } from '../../engine/review/kind.ts';
import { chooseReviewer, identifyAuthor } from '../../engine/seating.ts';
import type { RunState } from '../../engine/state.ts';
import { WorkspaceCache } from '../../engine/workspace-cache.ts';
import { carryFindings, citationsIn, linesAddedSince } from '../../findings/carry.ts';
import { createMaskedChecker } from '../../findings/evidence/masked-checker.ts';
import type { Evidence, Finding } from '../../findings/finding.ts';
import type { Subject } from '../../subject/subject.ts';
import { holdSeries, iterationAfter } from './series.ts';
import type { VerifyTerms } from './terms.ts';
import { isVerification } from './terms.ts';

export interface VerifyChoices {
  author?: SeatRef | null;
  peer?: SeatRef | null;
  task?: string | null;
  stage?: string | null;
  floorOnly?: boolean;
}

const USUAL_STAGE = 'review';
const LONGEST_NAME = 100;

export async function setUpVerification(
  { subject, request, input }: ReviewOrder<VerifyChoices>,
  context: RunContext,
): Promise<ReviewSetup<VerifyTerms>> {
  const { floorOnly = false } = input;
  const { task, stage } = namesOf(input, subject);
  const last = task && stage && !floorOnly ? await holdSeries({ task, stage }, context) : null;
  const needs = { named: input.peer ?? context.project.config.peer_review.provider, author: input.author ?? null };
  const { author, reviewer: peer } = floorOnly
    ? { author: identifyAuthor(needs.author, context), reviewer: null }
    : await chooseReviewer({ ...needs, title: 'adversarial peer' }, context);
  const origin = input.peer ? 'flag' : context.project.origin('peer_review.provider');
  const namedBy = floorOnly || origin === 'default' ? null : origin;
  if (peer) requireStore(context.folders);
  const knownFloor = (last?.state.findings ?? []).filter(({ floor }) => floor).map(({ fingerprint }) => fingerprint);
  const intent = request || intentOf(last?.state);
  return {
    request: intent || (task === null ? 'Peer verification' : `Peer verification of ${task}, stage ${stage}`),
    participants: peer ? [peer] : [],
    rules: { author, reviewerRules: true },
    terms: {
      task,
      stage,
      iteration: floorOnly ? null : iterationAfter(last),
      author,
      namedBy,
      knownFloor,
      hasIntent: intent !== '',
    },
    notes: input.author || floorOnly ? [] : [`The author is taken to be ${author.seat}. Name another with --author.`],
    ...(floorOnly && { shards: [] }),
    ...(last && {
      earlier: {
        run: last,
        lineage: {
          kind: 'incremental',
          run: last.state.id,
          carriedFiles: [],
          scores: [],
          newLines: linesAddedSince(last.state.subject, subject),
        },
        findings: () => carry(last.state, subject, context.workspaces),
      },
    }),
  };
}

/** An iteration that states no intent keeps that of the last. */
function intentOf(last: RunState | undefined): string {
  return last && isVerification(last) && last.rules.workflow.hasIntent ? last.request : '';
}

async function carry(
  { findings, subject: before }: RunState,
  subject: Subject,
  workspaces: WorkspaceCache,
): Promise<Finding[]> {
  const checker = await createMaskedChecker(subject, await workspaces.workspaceOf(subject), citationsIn(findings));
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
function namesOf(
  given: VerifyChoices,
  { snapshot, description, narrowed }: Subject,
): Record<'task' | 'stage', string | null> {
  const [task, stage] = (['task', 'stage'] as const).map((key) => {
    const name = given[key] ?? null;
    if (name === null || (oneLine(name) !== '' && name.length <= LONGEST_NAME)) return name && oneLine(name);
    throw new CouncilError(
      `The ${key} needs a name of 1 to ${LONGEST_NAME} characters.`,
      'Write, say, --task T-12 --stage plan.',
    );
  });
  if (!task && !stage) return { task: null, stage: null };
  // A part of the change is no iteration of the whole, whose findings it would lose.
  const part = narrowed ? `, only ${oneLine(narrowed.paths.join(', '))}` : '';
  return { task: task ?? snapshot?.branch ?? description, stage: (stage ?? USUAL_STAGE) + part };
}
