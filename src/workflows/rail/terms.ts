import type { Archetype, Roles } from '../../config/matrix.ts';
import type { Participant } from '../../engine/events.ts';
import { membersOf } from '../../engine/queries.ts';
import type { RunState } from '../../engine/state.ts';
import type { Docket } from './ledger.ts';
import type { Rubric } from './policies.ts';
import type { Tiering } from './tier.ts';

export type RailRole = 'primary' | 'peer';

/** All that a check takes from the policies, the audit chain and the clock. The run stores it, so deciding is pure. */
export interface Terms extends Tiering {
  archetype: string;
  /** The matrix's choice for work of this kind and tier. */
  roles: Roles;
  sandbox: Archetype['reviewer_sandbox'];
  rubrics: Rubric[];
  /** Why the peer only advises; empty when it can block. */
  advisory: string[];
  /** The seat whose record gave those reasons; null when they hold for any peer. */
  advisorySeat: string | null;
  /** Earlier case B findings in these files, as they stood at `asOf`. */
  dockets: Docket[];
  asOf: number;
  graceHours: number;
}

/** The terms of a check that the kill switch stopped. */
export interface Disabled {
  disabled: string;
}

export function termsOf({ rules }: RunState): Terms {
  return rules.workflow as Terms;
}

export function disabledBecause({ rules }: RunState): string | null {
  return (rules.workflow as Partial<Disabled>).disabled ?? null;
}

/** A role is its persona's title, which a stand-in inherits. */
export function holderOf(state: RunState, role: RailRole): Participant | null {
  return membersOf(state).find(({ persona }) => persona.title === role) ?? null;
}

/** Why the sitting peer only advises. A stand-in does not answer for the record of the seat that it replaced. */
export function advisoryOf(state: RunState): string[] {
  const { advisory, advisorySeat } = termsOf(state);
  return advisorySeat && advisorySeat !== holderOf(state, 'peer')?.seat ? [] : advisory;
}
