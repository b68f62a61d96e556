import * as z from 'zod';
import { insideOf } from '../../common/paths.ts';
import { oneLine } from '../../common/text.ts';
import { answerForm } from '../../engine/answers/form.ts';
import type { Decision } from '../../engine/decision.ts';
import { proofText } from '../../engine/prompts/finding-text.ts';
import { answeredTurns, shardsWithoutQuorum } from '../../engine/queries.ts';
import type { RunState } from '../../engine/state.ts';
import { awaitsRuling, isGrave } from '../../findings/blocking.ts';
import { counts, type Finding, inRealFile, locationOf } from '../../findings/finding.ts';
import { describeFailure } from '../../seats/failure.ts';
import type { Phase } from './plan/parse.ts';
import { type PatchTarget, type PhaseVerdict, passes, type Ruling, VERDICTS } from './ruling.ts';
import type { PhaseState } from './state.ts';

export const REVIEW_STAGE = 'review';

const REVIEW_KEYS = {
  carryforwards: z.array(z.string()),
  cleared_carryforwards: z.array(z.string()),
  next_action: z.string().nullable(),
  next_phase: z.string().nullable(),
};

export const REVIEW_FORM = answerForm(['findings', 'verdict'], REVIEW_KEYS);

export type PhaseReviewAnswer = Extract<ReturnType<typeof REVIEW_FORM.read>, { answer: unknown }>['answer'];

export type ReviewJudgement = Pick<
  Ruling,
  'decision' | 'rationale' | 'targets' | 'carried' | 'cleared' | 'nextAction' | 'nextPhase'
>;

const SHORTEST_CRITERION = 8;

function verdictOf({ verdict }: Pick<PhaseReviewAnswer, 'verdict'>): PhaseVerdict | undefined {
  const word = verdict?.trim().toUpperCase().replace(/[ -]/g, '_');
  return VERDICTS.find((one) => one === word);
}

/** What an answer lacks, so that the reviewer is asked once more. */
export function missingFrom(answer: PhaseReviewAnswer, state: PhaseState): string | null {
  const verdict = verdictOf(answer);
  if (!verdict) return `\`verdict\` must be one of ${VERDICTS.join(', ')}`;
  const isAimless = verdict === 'REDIRECT' && !answer.next_action && !findPhase(answer.next_phase, state);
  return isAimless ? 'REDIRECT needs `next_action`, or the id of another phase in `next_phase`' : null;
}

/** What the review comes to, once its evidence is weighed. Null when a part went unreviewed and the rest gives no target. */
export function judge(review: RunState, phase: Phase, state: PhaseState): ReviewJudgement | null {
  const answers = answeredTurns(review, REVIEW_STAGE).map(({ answer }) => answer as PhaseReviewAnswer);
  const said =
    VERDICTS.findLast((verdict) => answers.some((answer) => verdictOf(answer) === verdict)) ?? 'PATCH_REQUIRED';
  const lead = answers.find((answer) => verdictOf(answer) === said);

  const live = review.findings.filter(({ status }) => status !== 'waived' && status !== 'fixed');
  const proven = live.filter((finding) => isInCode(finding) || citesPlan(finding, phase));
  const grounds = proven.filter(isGrounds);
  const targets = passes(said) ? grounds.filter(isGrave) : grounds;
  const isUnproven = said === 'PATCH_REQUIRED' && targets.length === 0;
  const isOverruled = passes(said) && targets.length > 0;
  const decision = isUnproven ? 'CONDITIONAL_PASS' : isOverruled ? 'PATCH_REQUIRED' : said;
  const isWhole = review.shards.length > 0 && shardsWithoutQuorum(review).length === 0;
  if (!isWhole && decision !== 'PATCH_REQUIRED') return null;

  const leftOver = passes(decision) ? (isUnproven ? live : grounds) : [];
  const carried = [
    ...answers.flatMap(({ carryforwards }) => carryforwards.map((text) => oneLine(text, 600))),
    ...leftOver.map((finding) => describeLeftOver(finding, proven.includes(finding))),
  ];
  const names = answers.flatMap(({ cleared_carryforwards }) => cleared_carryforwards.map((name) => oneLine(name)));
  const isNamed = (name: string, id: string, text: string): boolean =>
    name === text || name.toUpperCase().split(/\W/)[0] === id;
  const rationale = [
    isUnproven &&
      'The reviewer asked for a patch, but gave no target that is grounds for one and whose evidence holds.',
    isOverruled && `The reviewer said ${said}, but a critical or high finding stands.`,
    !isWhole && explainOutage(review),
    ...answers.map(({ summary }) => summary),
  ];
  return {
    decision,
    rationale: rationale.filter(Boolean).join('\n\n'),
    targets: passes(decision)
      ? []
      : targets.map((finding) => targetOf(finding, review.subject.snapshot?.tree ?? '', state)),
    carried: carried.filter((text) => text !== '' && !state.carryforwards.some(({ id }) => isNamed(text, id, ''))),
    cleared: state.carryforwards
      .filter(({ id, text }) => names.some((name) => isNamed(name, id, text)))
      .map(({ id }) => id),
    nextAction: decision === said ? (lead?.next_action ?? null) : null,
    nextPhase: decision === 'REDIRECT' ? findPhase(lead?.next_phase ?? null, state) : null,
  };
}

/** The same, as the review's own record keeps it. */
export function decideReview(review: RunState, phase: Phase, state: PhaseState): Decision {
  const judged = judge(review, phase, state);
  if (!judged) return { outcome: 'inconclusive', reasons: [explainOutage(review)], card: null, facts: {} };
  const { decision, rationale } = judged;
  const reasons = [oneLine(`${decision}: ${rationale}`, 400)];
  return { outcome: passes(decision) ? 'pass' : 'fail', reasons, card: null, facts: { phase: phase.id, decision } };
}

export function explainOutage({ turns }: RunState): string {
  const { participant, failure } = turns.findLast((turn) => turn.failure) ?? {};
  if (!failure) return 'No seat is present to review. `council doctor` shows how to add one.';
  return `The reviewer ${participant} gave no review (${describeFailure(failure)}).`;
}

/** Of the dimensions that the reviewer is offered, only style is no grounds, and it never outweighs a critical. */
function isGrounds({ severity, dimension }: Finding): boolean {
  return severity === 'critical' || (severity !== 'low' && dimension !== 'style');
}

/** No chairman rules here, so a blocker on code that the phase leaves alone is taken at the reviewer's word. */
function isInCode(finding: Finding): boolean {
  return counts(finding) || awaitsRuling(finding);
}

/** Missing work has no line to quote, so its evidence is what the phase asks for. */
function citesPlan({ evidence }: Finding, phase: Phase): boolean {
  const words = (text: string): string => text.toLowerCase().replace(/\[[ x]\]|[^\p{L}\p{N}]/gu, '');
  const quote = words(evidence.quote ?? '');
  if (quote === '' || phase.non_goals.some((text) => words(text).includes(quote))) return false;
  const isWhole = phase.acceptance_criteria.some((text) => words(text) === quote);
  return isWhole || (quote.length >= SHORTEST_CRITERION && words(phase.text).includes(quote));
}

function targetOf(finding: Finding, tree: string, { root, plan }: PhaseState): PatchTarget {
  const { title, detail, fix, evidence } = finding;
  const { path, line, endLine, side, quote } = inRealFile(evidence);
  // The plan is where missing work is asked for, and never where it is done.
  const isPlan = path !== null && path === insideOf(root, plan.file);
  const isPlaced = isInCode(finding) && !isPlan;
  const file = isPlan ? null : path;
  const lines: [number, number] | null = line !== null && side === 'new' ? [line, endLine ?? line] : null;
  return {
    file,
    line: isPlaced ? line : null,
    defect_class: 'code_bug',
    title,
    evidence: [isPlaced ? quote : `The plan asks: ${quote}`, detail, fix && `Fix: ${fix}`, proofText(finding)]
      .filter(Boolean)
      .join('\n'),
    place: { tree, file, lines: isPlaced ? lines : null },
  };
}

function describeLeftOver({ title, evidence }: Finding, isProven: boolean): string {
  const place = isProven ? locationOf(evidence) : 'unverified';
  return oneLine(place ? `${title} (${place})` : title, 600);
}

function findPhase(name: string | null, { plan, current }: PhaseState): string | null {
  const id = name?.toLowerCase().replace(/^(phase|step|slice|p)?[ _-]*/, 'phase-');
  return plan.phases.find((phase) => phase.id !== current && (phase.id === id || phase.title === name))?.id ?? null;
}
