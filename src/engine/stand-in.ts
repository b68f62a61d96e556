import type { SeatRef } from '../config/config.ts';
import type { Failure } from '../seats/failure.ts';
import type { SeatRegistry } from '../seats/seat.ts';
import type { Participant } from './events.ts';
import { membersOf } from './queries.ts';
import type { Run } from './run.ts';
import { findStandIn, replaceParticipant } from './seating.ts';
import type { RunState } from './state.ts';

/** Hands a failed participant's role on where the rules allow it, and gives the one who has it now. */
export async function passRoleOn(
  run: Run,
  failed: Participant,
  cause: Failure,
  seatRegistry: SeatRegistry,
): Promise<Participant | null> {
  if (cause.kind === 'stopped') return null;
  const next =
    failed.role === 'chairman' ? deputyFor(run.state, failed) : await findStandIn(run.state, failed, seatRegistry);
  return next && replaceParticipant(run, failed, next, seatRegistry);
}

/** A fresh conversation of a member whose seat is known to work. The chair changes hands once. */
function deputyFor(state: RunState, chairman: Participant): SeatRef | null {
  if (state.participants.some(({ replacedBy }) => replacedBy === chairman.id)) return null;
  const working = membersOf(state).filter(({ id }) => state.turns.findLast((turn) => turn.participant === id)?.answer);
  return working.find(({ seat }) => seat !== chairman.seat) ?? working[0] ?? null;
}
