import type { SeatRef } from '../config/config.ts';
import type { Failure } from '../seats/failure.ts';
import { describeFailure } from '../seats/failure.ts';
import type { SeatRegistry } from '../seats/seat.ts';
import { chooseSeats, nextModelOf } from './choose-seats.ts';
import type { Participant } from './events.ts';
import { nextLetter } from './member-names.ts';
import { isWebRun, membersOf, turnsOf } from './queries.ts';
import type { Run } from './run.ts';
import { toParticipant } from './seating.ts';
import type { RunState } from './state.ts';

type Successor = SeatRef & Partial<Pick<Participant, 'named' | 'pickedModel'>>;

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

/**
 * Who takes over from a seat or a model that the user did not name, and that turned out to be unusable.
 * Null when the role stays where it is. A builder's stand-in is independent of its `reviewer`.
 */
export async function findStandIn(
  state: RunState,
  leaving: Participant,
  seatRegistry: SeatRegistry,
  reviewer: SeatRef | null = null,
): Promise<Successor | null> {
  const failureOf = ({ id }: Participant): string | undefined => turnsOf(state, id).at(-1)?.failure?.kind;
  const isAbsent = (participant: Participant): boolean =>
    ['logged_out', 'not_installed'].includes(failureOf(participant) ?? '');
  const hasSpoken = state.turns.some((turn) => turn.participant === leaving.id && turn.answer);
  const lacksModel = (participant: Participant): boolean => failureOf(participant) === 'model_unknown';
  const isOut = (participant: Participant): boolean => isAbsent(participant) || lacksModel(participant);
  const mayChangeModel = lacksModel(leaving) && (leaving.model === null || leaving.pickedModel);
  if ((leaving.named && !mayChangeModel) || hasSpoken || !isOut(leaving)) return null;

  const without = state.participants.filter(isAbsent).map(({ seat }) => seat);
  const refused = state.participants.filter(lacksModel);
  const beside = state.participants.filter((other) => other.role === leaving.role && !isOut(other));
  if (leaving.named) {
    const next = await nextModelOf(leaving.seat, seatRegistry, { beside, refused });
    return next && { ...next, named: true, pickedModel: true };
  }
  // The members of a council are held apart from each other, and a lone reviewer from the author.
  const isAlone = leaving.role === 'member' && membersOf(state).length === 1;
  const needs = { writes: leaving.role === 'builder', independentOf: isAlone ? state.rules.author : reviewer };
  const [standIn = null] = await chooseSeats([needs], seatRegistry, { beside, without, refused });
  return standIn;
}

/** Gives a participant's role to another seat, visibly. The newcomer sits next to the one that it replaces. */
export function replaceParticipant(
  run: Run,
  leaving: Participant,
  { seat, model, named = false, pickedModel }: Successor,
  seatRegistry: SeatRegistry,
): Participant {
  const { participants, rules, subject } = run.state;
  const { role, position, persona, weight } = leaving;
  const duties = { role, position, persona, weight, searches: isWebRun(rules.preset, subject) };
  const newcomer = {
    ...toParticipant({ seat, model, named, pickedModel }, duties, seatRegistry, participants),
    ...(leaving.letter && { letter: nextLetter(participants) }),
  };
  const cause = turnsOf(run.state, leaving.id).findLast(({ failure }) => failure)?.failure;
  run.emit({
    type: 'seated',
    participants: participants.flatMap((one) =>
      one.id === leaving.id ? [{ ...one, replacedBy: newcomer.id }, newcomer] : [one],
    ),
  });
  const why = cause ? ` (${describeFailure(cause)})` : '';
  run.emit({ type: 'notice', text: `${newcomer.label} takes over from ${leaving.label}${why}.` });
  return newcomer;
}

/** A fresh conversation of a member whose seat is known to work. The chair changes hands once. */
function deputyFor(state: RunState, chairman: Participant): SeatRef | null {
  if (state.participants.some(({ replacedBy }) => replacedBy === chairman.id)) return null;
  const working = membersOf(state).filter(({ id }) => state.turns.findLast((turn) => turn.participant === id)?.answer);
  const deputy = working.find(({ seat }) => seat !== chairman.seat) ?? working[0];
  return deputy ? { seat: deputy.seat, model: deputy.model } : null;
}
