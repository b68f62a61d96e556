import type { Archetype, Roles } from '../../config/matrix.ts';
import type { Participant } from '../../engine/events.ts';
import { membersOf } from '../../engine/queries.ts';
import type { RunState } from '../../engine/state.ts';
import type { Rubric } from './policies.ts';
import type { EarlierCritical, LabelHistory } from './records.ts';
import type { Tiering } from './tier.ts';

export type RailRole = 'primary' | 'peer';

/** All that a check takes from the policies, the audit chain and the clock. The run stores it, so deciding is pure. */
export interface RailTerms extends Tiering {
  archetype: string;
  /** The matrix's choice for work of this kind and tier. */
  roles: Roles;
  sandbox: Archetype['reviewer_sandbox'];
  rubrics: Rubric[];
  /** Why the peer only advises on high findings; empty when they can block. */
  advisory: string[];
  /** The seat whose record gave those reasons; null when they hold for any peer. */
  advisorySeat: string | null;
  /** The labels of earlier case B findings in these files, as they stood at `asOf`. */
  dockets: LabelHistory[];
  /** Critical findings of earlier checks whose code is still in this change. Runs of format 1 may lack them. */
  earlierCriticals?: EarlierCritical[];
  asOf: number;
  graceHours: number;
}

/** The terms of a check that the kill switch stopped. */
export interface DisabledTerms {
  disabled: string;
}

/** A check that was made. */
export type RailCheck = RunState<RailTerms>;

export const RAIL_NAME = 'rail';

/** False for a run of another kind, for one from a file, and for one that the kill switch stopped. */
export function isRailCheck(state: RunState): state is RailCheck {
  return state.kind === RAIL_NAME && !state.imported && disabledBecause(state) === null;
}

export function disabledBecause({ rules: { workflow: terms } }: RunState): string | null {
  return terms instanceof Object && 'disabled' in terms ? String(terms.disabled) : null;
}

/** Runs of format 1 name the position in the persona's title alone. */
export function holderOf(state: RunState, role: RailRole): Participant | null {
  return membersOf(state).find(({ position, persona }) => (position ?? persona.title) === role) ?? null;
}

/** Why the sitting peer only advises. A stand-in does not answer for the record of the seat that it replaced. */
export function advisoryOf(state: RailCheck): string[] {
  const { advisory, advisorySeat } = state.rules.workflow;
  return advisorySeat && advisorySeat !== holderOf(state, 'peer')?.seat ? [] : advisory;
}
