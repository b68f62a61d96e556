import { isAtLeast, type Severity } from '../../common/severity.ts';
import { count, oneLine } from '../../common/text.ts';
import type { Decision, Outcome } from '../../engine/decision.ts';
import type { Author, Participant } from '../../engine/events.ts';
import { blindOpinions, independenceAmong, independenceOf, membersOf, modelOf } from '../../engine/queries.ts';
import { unchecked, unreviewed } from '../../engine/unreviewed.ts';
import { awaitsRuling, isOpenBlocker } from '../../findings/blocking.ts';
import { counts, type Finding, isOutdated } from '../../findings/finding.ts';
import { isReproduced } from '../../findings/proof-rules.ts';
import type { PeerAnswer } from './diligence.ts';
import { describeSearch } from './searches.ts';
import type { VerifyState } from './terms.ts';

type VerifyVerdict = 'BLOCKED' | 'INCONCLUSIVE' | 'CONDITIONAL' | 'PASS';

const OUTCOMES: Record<VerifyVerdict, Outcome> = {
  BLOCKED: 'fail',
  INCONCLUSIVE: 'inconclusive',
  CONDITIONAL: 'pass',
  PASS: 'pass',
};

/** A proven blocker stands even when the review is incomplete. Nothing else passes without a complete one. */
export function decideVerification(state: VerifyState): Decision {
  const { task, stage, iteration, author, knownFloor } = state.rules.workflow;
  const counting = state.findings.filter(
    (finding) => counts(finding) && (!isOutdated(finding) || isReproduced(finding)),
  );
  const [verdict, ...reasons] = judge(state, counting);
  const cleared = examinationsOf(state).flatMap((examination) => examination.cleared);
  const { facts: peer, warnings } = describePeer(state);
  const unproven = state.findings.filter(({ status }) => status === 'unverified').length;
  const isNew = ({ history, fingerprint }: Finding): boolean => history !== 'open' && !knownFloor.includes(fingerprint);
  return {
    outcome: OUTCOMES[verdict],
    reasons: [
      ...reasons,
      ...(unproven > 0 ? [`Not counted, as the quote is not in the subject: ${count(unproven, 'finding')}`] : []),
      ...warnings,
      ...cleared.map(
        (one) => `Cleared: ${oneLine(one.claim, 200)} (${describeSearch(one)}: ${one.result.replace('_', ' ')})`,
      ),
    ],
    card: null,
    facts: {
      verdict,
      complete: iteration !== null && missingFrom(state).length === 0,
      task,
      stage,
      iteration,
      author,
      ...peer,
      total_new_findings: counting.filter(isNew).length,
      cleared,
    },
  };
}

/** The peer reviewed all of the subject and showed it, or proved a blocker, which the next iteration must not forget. */
export function isIteration(state: VerifyState): boolean {
  const { shards, findings } = state;
  const isWhole = shards.length > 0 && blindOpinions(state).length >= shards.length && shortfallOf(state).length === 0;
  const isNewBlocker = (finding: Finding): boolean =>
    !finding.floor && !finding.raisedBy && finding.history !== 'open' && isOpenBlocker(finding);
  return isWhole || findings.some(isNewBlocker);
}

function judge(state: VerifyState, counting: Finding[]): [VerifyVerdict, ...string[]] {
  const from = (severity: Severity): number =>
    counting.filter((finding) => isAtLeast(finding.severity, severity)).length;
  const isFloorOnly = state.rules.workflow.iteration === null;
  const missing = missingFrom(state);
  if (from('high') > 0)
    return ['BLOCKED', `To pass, fix ${count(from('high'), 'critical or high finding')}`, ...missing];
  const doubts = [...missing, ...state.findings.filter(awaitsRuling).map(describeUnruled)];
  if (doubts.length > 0) return ['INCONCLUSIVE', ...doubts];
  if (from('medium') > 0)
    return ['CONDITIONAL', `Nothing blocks, but deal with ${count(from('medium'), 'medium finding')}`];
  if (isFloorOnly) return ['PASS', 'The floor checks passed. No seat was asked'];
  if (state.shards.length === 0)
    return ['PASS', 'No seat read this change: it has no text to review, and passes on its floor checks'];
  return ['PASS', 'No finding of medium severity or worse counts'];
}

function describeUnruled({ id, severity }: Finding): string {
  return `The ${severity} ${id} is on code outside the change, and has no ruling. Look at the code, then fix or \`council waive\`.`;
}

function missingFrom(state: VerifyState): string[] {
  return state.rules.workflow.iteration === null ? unchecked(state) : [...unreviewed(state), ...shortfallOf(state)];
}

function shortfallOf(state: VerifyState): string[] {
  return examinationsOf(state)
    .flatMap(({ shortfall }) => shortfall)
    .map((problem) => `The peer was asked twice, and still ${problem}`);
}

function examinationsOf(state: VerifyState): NonNullable<PeerAnswer['examination']>[] {
  return blindOpinions(state).flatMap(({ answer }) => (answer as PeerAnswer).examination ?? []);
}

/** Worked out from the seat and model that really answered, which a stand-in may have changed. */
function describePeer(state: VerifyState): { facts: object; warnings: string[] } {
  const { author, namedBy } = state.rules.workflow;
  const [peer] = membersOf(state);
  const reviewer = peer ? { seat: peer.seat, model: modelOf(state, peer), vendor: peer.vendor } : null;
  const mode = reviewer && independenceOf(state);
  const facts = {
    reviewer,
    peer_review_provider: reviewer?.seat ?? null,
    peer_review_mode: mode,
    peer_review_provider_source_layer: peer ? (namedBy ?? fallbackStep(author, peer)) : null,
  };
  if (mode !== 'same_model' || blindOpinions(state).length === 0) return { facts, warnings: [] };
  const warning =
    author.model === null
      ? `the reviewer may be the author's own model. Name that with --author ${author.seat}:MODEL`
      : "the author's own model reviewed this, in a fresh conversation, and shares its blind spots";
  return { facts, warnings: [`Warning: ${warning}`] };
}

/** The step of the fallback that gave a peer whom nobody named, by the model that was asked for. */
function fallbackStep(author: Author, peer: Participant): string {
  const independence = independenceAmong([author, peer]);
  if (independence === 'cross_vendor') return 'other_vendor';
  if (independence === 'unknown') return 'other_seat';
  const isSibling = author.model === null ? peer.model !== null : independence === 'cross_family';
  return isSibling ? 'author_family' : 'author_model';
}
