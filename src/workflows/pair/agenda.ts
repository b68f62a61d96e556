// What each seat does next follows from reports, checks and verdicts. Of what others send, only a whisper counts here.
import { count } from '../../common/text.ts';
import type { PairError, SeatName } from './events.ts';
import type { PairRound, PairState, SeatState } from './state.ts';

export type Step =
  { type: 'build' } | { type: 'verify' | 'review'; round: PairRound } | { type: 'end'; error?: PairError };

/** Null while the seat has nothing to do. */
export function nextStep(state: PairState, seat: SeatName): Step | null {
  if (state.collapse || state.seats[seat].status !== 'waiting') return null;
  return seat === 'impl' ? implStep(state) : reviewStep(state);
}

export function hasEnded({ status }: Pick<SeatState, 'status'>): boolean {
  return status === 'completed' || status === 'stopped' || status === 'collapsed';
}

/** Whether council has sent `final` for this round. */
export function isFinal({ verification }: PairRound): boolean {
  return verification !== null && verification.state !== 'failed';
}

function implStep(state: PairState): Step | null {
  const round = state.rounds.at(-1);
  if (!round || isWhisperedTo(state, 'impl')) return { type: 'build' };
  if (awaitsChecks(round)) {
    // A milestone's review may still be on its way, and the implementer answers it before its work is final.
    if (state.seats.review.status === 'working') return null;
    const isChallenged = state.messages.some(({ kind, answered }) => kind === 'challenge' && !answered);
    return isChallenged && round.round < state.maxRounds ? { type: 'build' } : { type: 'verify', round };
  }
  if (isFinal(round)) {
    const verdict = state.verdicts.at(-1);
    const isSettled = state.seats.review.status !== 'working' && !isWhisperedTo(state, 'review');
    if (!verdict?.final || verdict.round !== round.round || !isSettled) return null;
    if (verdict.verdict === 'PASS') return { type: 'end', error: blockage(round) };
  }
  if (round.round < state.maxRounds) return { type: 'build' };
  const reason = `The seats did not agree within ${count(state.maxRounds, 'round')}.`;
  const remedy = `Go on with \`council pair continue ${state.id}\`.`;
  return { type: 'end', error: { kind: 'round_cap', reason, remedy } };
}

function reviewStep(state: PairState): Step | null {
  const isOver = hasEnded(state.seats.impl);
  if (!isOver && state.rounds.slice(-1).some(awaitsChecks)) return null;
  const round = state.rounds.findLast((one) => !one.passedOver && (!one.final || isFinal(one) || isOver));
  if (round) {
    const verdict = state.verdicts.at(-1);
    const isNew = isFinal(round) ? verdict?.round !== round.round : verdict?.commit !== round.commit;
    if (isNew || isWhisperedTo(state, 'review')) return { type: 'review', round };
  }
  return isOver ? { type: 'end' } : null;
}

function awaitsChecks({ final, verification }: PairRound): boolean {
  return final && verification === null;
}

function isWhisperedTo({ messages }: PairState, seat: SeatName): boolean {
  return messages.some(({ kind, to, answered }) => kind === 'whisper' && to === seat && !answered);
}

export function blockage({ verification }: PairRound): PairError | undefined {
  const failing = verification?.checks.filter(({ passed }) => !passed).map(({ command }) => `\`${command}\``) ?? [];
  if (failing.length === 0) return undefined;
  return {
    kind: 'verification_blocked',
    reason: `${failing.join(', ')} failed with the pair's work and without it. That does not show that merging is safe.`,
    remedy: 'Mend the check, then `council pair continue`.',
  };
}
