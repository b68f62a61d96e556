import { shortCommit } from '../../common/hash.ts';
import { withCaveat } from '../../engine/coverage.ts';
import type { Decision } from '../../engine/decision.ts';
import { hasEnded } from './agenda.ts';
import type { ErrorKind } from './events.ts';
import type { PairState } from './state.ts';

const FAILING: readonly ErrorKind[] = ['round_cap', 'no_change', 'write_guard'];

/** A pass needs both seats completed, and a PASS given after `final` on the commit that is the head now. */
export function judgePair(state: PairState, head: string): Pick<Decision, 'outcome' | 'reasons'> {
  const { impl, review } = state.seats;
  const verdict = state.verdicts.at(-1);
  if (state.collapse) return { outcome: 'inconclusive', reasons: [`Collapsed: ${state.collapse.reason}`] };
  const errors = [impl.error, review.error].filter((error) => error !== null);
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
  return verdict.verdict === 'PASS'
    ? {
        outcome: 'pass',
        reasons: [withCaveat(verdict.caveat ?? null, `The reviewer passed ${reviewed}, the final commit.`)],
      }
    : { outcome: 'fail', reasons: [`The reviewer blocked ${reviewed}.`] };
}
