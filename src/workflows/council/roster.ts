import { CouncilError } from '../../common/errors.ts';
import { count } from '../../common/text.ts';
import type { Config } from '../../config/config.ts';
import type { Preset, Role } from '../../config/presets/preset.ts';
import { chooseSeats, type SeatChoice, type SeatNeeds } from '../../engine/choose-seats.ts';
import type { RunContext } from '../../engine/context.ts';
import type { Participant } from '../../engine/events.ts';
import { warmMembers } from '../../engine/review/open-record.ts';
import type { Run } from '../../engine/run.ts';
import { toParticipant } from '../../engine/seating.ts';
import type { SeatRegistry } from '../../seats/seat.ts';

export interface Roster {
  participants: Participant[];
  quorum: number;
  /** Which absent seat's role went to whom. */
  notes: string[];
}

const USUAL_MEMBERS: SeatNeeds[] = [{ prefers: ['gemini'] }, { prefers: ['codex'] }];

export async function seatCouncil(
  config: Config,
  preset: Preset,
  seatRegistry: SeatRegistry,
  web: boolean,
): Promise<Roster> {
  const needs = config.members?.map((named): SeatNeeds => ({ named })) ?? USUAL_MEMBERS;
  let choices = await chooseMembers(needs, seatRegistry);
  const notes = choices.flatMap(({ standsIn, seat }, index) =>
    standsIn ? `${needs[index]?.prefers?.[0]} is not installed, so ${seat} takes its role.` : [],
  );
  const roles = (notes.length > 0 && preset.fallback_roles) || preset.roles;
  if (notes.length > 0 && roles.length > choices.length) {
    choices = await chooseMembers(
      roles.map((_, index) => needs[index] ?? {}),
      seatRegistry,
    );
  }

  const participants: Participant[] = [];
  for (const [choice, { persona, weight }] of assignRoles(choices, roles, preset)) {
    participants.push(
      toParticipant(choice, { role: 'member', persona, weight, searches: web }, seatRegistry, participants),
    );
  }
  const [chairman] = await chooseSeats([{ named: config.chairman, prefers: ['claude'] }], seatRegistry, {
    beside: choices,
  });
  if (chairman && choices.length > 0) {
    const duties = { role: 'chairman', persona: preset.chairman, weight: 1, searches: web } as const;
    participants.push(toParticipant(chairman, duties, seatRegistry, participants));
    if (chairman.standsIn) notes.push(`claude is not installed, so ${chairman.seat} takes the chair.`);
  }
  return { participants, quorum: quorumOf(config, choices.length), notes };
}

/** Those who held the roles at the end of an earlier council. */
export function rosterOf(earlier: Run | undefined): Roster | null {
  if (earlier?.state.kind !== 'council' || earlier.state.participants.length === 0) return null;
  const { participants, rules } = earlier.state;
  return {
    participants: participants.filter(({ replacedBy }) => replacedBy === null),
    quorum: rules.quorum,
    notes: [],
  };
}

async function chooseMembers(needs: SeatNeeds[], seatRegistry: SeatRegistry): Promise<SeatChoice[]> {
  return (await chooseSeats(needs, seatRegistry)).filter((choice) => choice !== null);
}

/** A role goes to its preferred seat when that sits, and the rest go to the members in order. */
function assignRoles(members: SeatChoice[], roles: Role[], preset: Preset): [SeatChoice, Role][] {
  const open = new Set(roles);
  const take = (fits: (role: Role) => boolean): Role | undefined => {
    const role = [...open].find(fits);
    if (role) open.delete(role);
    return role;
  };
  const preferred = members.map(({ seat }) => take(({ prefer }) => prefer === seat));
  const general: Role = { persona: preset.general, prefer: null, weight: 1 };
  return members.map((member, index) => [member, preferred[index] ?? take(() => true) ?? general]);
}

function quorumOf({ quorum }: Config, members: number): number {
  if (quorum === null) return members === 1 ? 1 : 2;
  if (members === 0 || quorum <= members) return quorum;
  throw new CouncilError(
    `The quorum is ${quorum}, but the council has ${count(members, 'member')}, so no run could reach a verdict.`,
    'Lower `quorum`, or name more seats with --members.',
  );
}

/** Starts the programs of the members that a preset would have, and gives everyone who would sit. */
export async function warmCouncil(preset: Preset, context: RunContext): Promise<Participant[]> {
  const { participants } = await seatCouncil(context.project.config, preset, context.seatRegistry, false);
  warmMembers(participants, context);
  return participants;
}
