import { shortCommit } from '../../common/hash.ts';
import { withCaveat } from '../../engine/coverage.ts';
import type { Decision } from '../../engine/decision.ts';
import type { RunPosition } from '../workflow.ts';
import { blockage, hasEnded } from './agenda.ts';
import type { ErrorKind, PairError } from './events.ts';
import type { PairState } from './state.ts';

const FAILING: readonly ErrorKind[] = ['round_cap', 'no_change', 'write_guard'];
const ENDINGS = { pass: 'passed', fail: 'blocked', inconclusive: 'stopped' };

/** A pass needs both seats completed, and a PASS given after `final` on the commit that is the head now. */
export function judgePair(state: PairState, head: string): Pick<Decision, 'outcome' | 'reasons'> {
  const { impl, review } = state.seats;
  const verdict = state.verdicts.at(-1);
  if (state.collapse) return { outcome: 'inconclusive', reasons: [`Collapsed: ${state.collapse.reason}`] };
  const errors = [implError(state), review.error].filter((error) => error !== null);
  if (errors.length > 0) {
    const outcome = errors.some(({ kind }) => FAILING.includes(kind)) ? 'fail' : 'inconclusive';
    return { outcome, reasons: errors.map(({ kind, reason }) => `${kind}: ${reason}`) };
  }
  if (!hasEnded(impl) || !hasEnded(review) || !verdict?.final) {
    return { outcome: 'inconclusive', reasons: ['The pair has not finished.'] };
  }
  const reviewed = shortCommit(verdict.commit);
  if (verdict.commit !== head) {
    return {
      outcome: 'inconclusive',
      reasons: [`The verdict is stale: it is on ${reviewed}, and the head is ${shortCommit(head)}.`],
    };
  }
  const passes = verdict.verdict === 'PASS';
  const reason = verdict.byUser
    ? `After your decisions on the review, ${reviewed} ${passes ? 'passes' : 'is blocked'}.`
    : `The reviewer ${passes ? `passed ${reviewed}, the final commit` : `blocked ${reviewed}`}.`;
  return { outcome: passes ? 'pass' : 'fail', reasons: [passes ? withCaveat(verdict.caveat ?? null, reason) : reason] };
}

/** A pair stays open until both worktrees are removed, so that its record is not pruned from under one. */
export function pairPosition(state: PairState, head: string, isDriven: boolean): RunPosition {
  const seats = Object.values(state.seats);
  const isOpen = seats.some(({ closedAt }) => closedAt === null);
  const { outcome } = judgePair(state, head);
  if (state.seats.impl.merged) return { state: 'merged', outcome, isOpen };
  if (state.collapse) return { state: 'collapsed', outcome, isOpen };
  if (seats.every(hasEnded)) return { state: ENDINGS[outcome], outcome, isOpen };
  const unfinished = isDriven ? 'running' : 'interrupted';
  return { state: unfinished, outcome: unfinished, isOpen };
}

/** Seats that ran out of rounds over a BLOCK do agree once the user has lifted it. */
function implError({ seats, rounds, verdicts }: PairState): PairError | null {
  const [{ error }, round, verdict] = [seats.impl, rounds.at(-1), verdicts.at(-1)];
  const isLifted = verdict?.verdict === 'PASS' && verdict.final && verdict.round === round?.round;
  return error?.kind === 'round_cap' && isLifted ? (blockage(round) ?? null) : error;
}
