import type { SeatRef } from '../../config/config.ts';
import { chooseSeats } from '../../engine/choose-seats.ts';
import type { RunContext } from '../../engine/context.ts';
import type { Participant } from '../../engine/events.ts';
import { toParticipant } from '../../engine/seating.ts';
import type { RailRole } from './terms.ts';

const DEFAULT_SEATS: Record<RailRole, string> = { primary: 'claude', peer: 'codex' };

/** Fills the roles with the seats that `named` gives, else the defaults, else their stand-ins. */
export async function seatRail(
  roles: readonly RailRole[],
  named: Record<RailRole, SeatRef | null>,
  { project, seatRegistry }: RunContext,
): Promise<{ participants: Participant[]; notes: string[] }> {
  const needs = roles.map((role) => ({ named: named[role], prefers: [DEFAULT_SEATS[role]] }));
  const choices = await chooseSeats(needs, seatRegistry);
  const participants: Participant[] = [];
  const notes: string[] = [];
  for (const [index, role] of roles.entries()) {
    const choice = choices[index];
    if (!choice) continue;
    const persona = { ...(await project.persona(`rail-${role}`)), title: role };
    participants.push(
      toParticipant(
        choice,
        { role: 'member', position: role, persona, weight: 1, searches: false },
        seatRegistry,
        participants,
      ),
    );
    if (choice.standsIn) notes.push(`${DEFAULT_SEATS[role]} is not installed, so ${choice.seat} is the ${role}.`);
  }
  return { participants, notes };
}
