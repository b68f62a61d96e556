import { isAtLeast } from '../../common/severity.ts';
import { isGrave } from '../../findings/blocking.ts';
import { closeCarried } from '../../findings/carry.ts';
import { linesApart } from '../../findings/code.ts';
import type { Checker } from '../../findings/evidence/checker.ts';
import type { Citation, Claim, Finding, Reply, Source } from '../../findings/finding.ts';
import { isVerified } from '../../findings/finding.ts';
import { addClaims, type Raised } from '../../findings/merge.ts';
import type { ProofLookup } from '../../findings/proof.ts';
import { addReplies, findingIdOf } from '../../findings/responses.ts';
import type { Answer } from '../answers/answer.ts';
import { isUnread } from '../coverage.ts';
import { asksOf } from '../proofs/requests.ts';
import { shardsWithoutQuorum } from '../queries.ts';
import type { RunState, Turn } from '../state.ts';

/** The open stage's answers, and what is left of those that failed. */
export function answersToMerge(state: RunState): Pick<Answer, 'findings' | 'responses'>[] {
  return turnsToMerge(state).map(({ answer, claims = [] }) => answer ?? { findings: claims, responses: [] });
}

/** All that the open stage's answers cite. */
export function citationsOf(state: RunState): Citation[] {
  return answersToMerge(state).flatMap(({ findings, responses }) => [...findings, ...responses]);
}

/** The open stage's turns. A cut-off reply decides nothing alone: it waits until its shard has a quorum without it. */
function turnsToMerge(state: RunState): Turn[] {
  const open = state.stages.at(-1);
  const lacking = shardsWithoutQuorum(state);
  return state.turns.filter(({ isCut, stage, round, shard, stageIndex }) =>
    isCut
      ? stage === open?.name && round === open.round && !lacking.includes(shard)
      : stageIndex === state.stages.length - 1,
  );
}

/** The findings once the open stage's answers are checked and merged in. */
export function mergeStageAnswers(
  state: RunState,
  checker: Checker,
  lookUp: ProofLookup,
  byChairman: boolean,
): Finding[] {
  const seatOrder = state.participants.map(({ id }) => id);
  // In the order of the seats, not of their finishing, so that the same answers always give the same result.
  const turns = turnsToMerge(state)
    .map(({ participant: seat, round, shard, answer, claims }) => ({ seat, round, shard, answer, claims }))
    .sort((a, b) => seatOrder.indexOf(a.seat) - seatOrder.indexOf(b.seat) || a.shard - b.shard);
  const spoken = turns.flatMap(({ answer, ...turn }) => (answer ? { ...turn, answer } : []));
  const rules = byChairman || state.rules.reviewerRules === true;
  const isReReview = state.lineage?.kind === 'incremental';

  let { findings } = state;
  for (const { seat, round, shard, answer } of spoken) {
    // A blind opinion has seen no findings to respond to, except those carried over from the last review.
    const seen = (id: string): boolean => findings.some((finding) => finding.id === id && finding.history === 'open');
    const replies = addressed(answer.responses, state, seat, shard).filter(({ finding }) => round > 0 || seen(finding));
    findings = addReplies(findings, { seat, round, byChairman: rules, replies }, checker, lookUp);
  }
  const raised = spoken.map(({ answer, ...turn }) => ({ ...turn, claims: answer.findings }));
  const sentBack = turns.flatMap(({ claims, ...turn }) => (claims ? { ...turn, claims } : []));
  if (!byChairman) findings = addClaims(findings, raised, checker, lookUp);
  findings = addUnheard(findings, byChairman ? [...raised, ...sentBack] : sentBack, checker, byChairman, lookUp);
  if (!isReReview || shardsWithoutQuorum(state).length > 0) return findings;
  const unread = state.subject.files.filter((file) => isUnread(file) && file.status !== 'deleted');
  return closeCarried(
    findings,
    new Set(unread.flatMap(({ path, oldPath }) => [path, oldPath ?? path])),
    state.lineage?.newLines,
    state.actions.flatMap((action) => (action.type === 'accept' ? action.finding : [])),
  );
}

/** What cut-off replies had raised on shards that never reached their quorum. The next review takes it over. */
export function waitingClaims(state: RunState): Raised[] {
  const lacking = shardsWithoutQuorum(state);
  return state.turns.flatMap(({ participant: seat, round, shard, isCut, claims = [] }) =>
    isCut && lacking.includes(shard) && claims.some(isGrave) ? { seat, round, shard, claims } : [],
  );
}

/** Adds the proven blockers among claims that came in no valid answer, or from the chairman. */
export function addUnheard(
  known: Finding[],
  strays: Raised[],
  checker: Checker,
  byChairman = false,
  lookUp?: ProofLookup,
): Finding[] {
  return strays.reduce((findings, stray) => {
    const claims = stray.claims.filter((claim) => isUnheard(claim, byChairman ? null : stray.seat, findings, checker));
    return claims.length > 0 ? addClaims(findings, [{ ...stray, claims }], checker, lookUp) : findings;
  }, known);
}

/** A seat that was asked to prove one finding can mean no other. */
function addressed(replies: Reply[], state: RunState, seat: string, shard: number): Reply[] {
  const stage = state.stages.at(-1);
  const [only, another] = stage ? asksOf(state, stage, seat).filter((ask) => ask.shard === shard) : [];
  if (!only || another) return replies;
  const isUnknown = (reply: Reply): boolean => !state.findings.some(({ id }) => id === findingIdOf(reply));
  return replies.map((reply) => (reply.proof && isUnknown(reply) ? { ...reply, finding: only.finding } : reply));
}

/**
 * A proven blocker is kept even from an answer that was sent back, or from the chairman, who was not asked for any;
 * unless `seat` (null: anyone) has said as much of the same lines elsewhere.
 */
function isUnheard(claim: Claim, seat: string | null, findings: readonly Finding[], checker: Checker): boolean {
  const evidence = isGrave(claim) ? checker.check(claim) : null;
  if (!evidence || !isVerified(evidence)) return false;
  const repeats = (source: Source): boolean =>
    (seat === null || source.seat === seat) &&
    source.carried !== 'changed' &&
    isVerified(source.evidence) &&
    isAtLeast(source.severity, claim.severity) &&
    linesApart(source.evidence, evidence) === 0;
  return !findings.some(({ sources }) => sources.some(repeats));
}
