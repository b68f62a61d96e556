import type { Decision } from '../engine/decision.ts';
import type { RunKind } from '../engine/events.ts';
import type { RunState } from '../engine/state.ts';
import { decideCouncil } from '../workflows/council/gate.ts';
import { decideReview } from '../workflows/pair/procedure.ts';
import { decideRail } from '../workflows/rail/decide.ts';
import { decideVerification } from '../workflows/verify/verdict.ts';

/** The rule that decides each kind of run again after the user's word. A kind that is not here takes no triage. */
export const DECIDERS: Partial<Record<RunKind, (state: RunState) => Decision>> = {
  council: decideCouncil,
  pair: decideReview,
  rail: decideRail,
  verify: decideVerification,
};
