import { decideCouncil } from '../council/gate.ts';
import type { Decision } from '../engine/decision.ts';
import type { RunKind } from '../engine/events.ts';
import type { RunState } from '../engine/state.ts';
import { decideReview } from '../pair/procedure.ts';
import { decideRail } from '../rail/decide.ts';
import { decideVerification } from '../verify/verdict.ts';

/** The rule that decides each kind of run again after the user's word. A kind that is not here takes no triage. */
export const DECIDERS: Partial<Record<RunKind, (state: RunState) => Decision>> = {
  council: decideCouncil,
  pair: decideReview,
  rail: decideRail,
  verify: decideVerification,
};
