import type { SeatRef } from '../config/config.ts';
import { describeFailure } from '../seats/failure.ts';
import type { Seat, SeatRegistry } from '../seats/seat.ts';
import type { Participant } from './events.ts';
import { isSameModel, isWebRun, turnsOf } from './queries.ts';
import type { Run } from './run.ts';
import type { RunState } from './state.ts';

/** A role to fill: with the seat that the user named, else the first of the defaults that is present. */
export interface Vacancy {
  named: SeatRef | null;
  defaults: readonly string[];
}

export interface Choice extends SeatRef {
  named: boolean;
  /** No default seat was present. */
  standsIn: boolean;
}

export type Casting = Pick<Participant, 'role' | 'position' | 'persona' | 'weight' | 'searches'>;

/** A seat for each vacancy, as independent of the others and of `beside` as can be; null when there is no seat at all. */
export async function chooseSeats(
  vacancies: readonly Vacancy[],
  seatRegistry: SeatRegistry,
  beside: readonly SeatRef[] = [],
): Promise<(Choice | null)[]> {
  await Promise.all(vacancies.map(async ({ named }) => named && seatRegistry.seat(named.seat).survey?.(named.model)));
  const present = vacancies.every(({ named }) => named) ? [] : await seatRegistry.detect();
  const choices = vacancies.map(({ named, defaults }): Choice | null => {
    const seat = named?.seat ?? defaults.find((name) => present.includes(name));
    if (seat === undefined) return null;
    return { seat, model: named?.model ?? seatRegistry.seat(seat).model, named: named !== null, standsIn: false };
  });
  for (const [index, choice] of choices.entries()) {
    if (choice) continue;
    const taken = [...beside, ...choices.filter((other) => other !== null)];
    const standIn = mostIndependent([...present, ...taken.map(({ seat }) => seat)], taken, seatRegistry);
    if (standIn) await seatRegistry.seat(standIn.seat).survey?.(standIn.model);
    choices[index] = standIn && { ...standIn, named: false, standsIn: true };
  }
  return choices;
}

export function toParticipant(
  choice: Omit<Choice, 'standsIn'>,
  casting: Casting,
  seatRegistry: SeatRegistry,
  seated: readonly Participant[],
): Participant {
  const seat = seatRegistry.seat(choice.seat);
  const isFree = (id: string): boolean => seated.every((other) => other.id !== id);
  const suffixes = ['', ...(choice.model ? [`:${choice.model}`] : []), ...seated.map((_, index) => `#${index + 2}`)];
  const suffix = suffixes.find((ending) => isFree(choice.seat + ending)) ?? '';
  return {
    ...casting,
    id: choice.seat + suffix,
    label: seat.label + suffix.replace(/^:/, ' ').replace(/^#/, ' #'),
    seat: choice.seat,
    vendor: vendorOf(choice, seatRegistry),
    model: choice.model,
    named: choice.named,
    searches: casting.searches && seat.searches,
    replacedBy: null,
  };
}

/** A workflow's only reviewer. Its prompt is its brief, so it needs no persona. */
export function toReviewer(choice: Choice, seatRegistry: SeatRegistry, title = 'reviewer'): Participant {
  return toParticipant(
    choice,
    { role: 'member', persona: { title, brief: '' }, weight: 1, searches: false },
    seatRegistry,
    [],
  );
}

export function vendorOf({ seat: name, model }: SeatRef, seatRegistry: SeatRegistry): string {
  const seat = seatRegistry.seat(name);
  return seat.vendorOf?.(model) ?? seat.vendor;
}

/** Who takes over from a detected seat that turned out to be unusable. Null when the role stays where it is. */
export async function findStandIn(
  state: RunState,
  leaving: Participant,
  seatRegistry: SeatRegistry,
): Promise<SeatRef | null> {
  const failureOf = ({ id }: Participant): string | undefined => turnsOf(state, id).at(-1)?.failure?.kind;
  const isAbsent = (participant: Participant): boolean =>
    ['logged_out', 'not_installed'].includes(failureOf(participant) ?? '');
  const hasSpoken = state.turns.some((turn) => turn.participant === leaving.id && turn.answer);
  const lacksModel = failureOf(leaving) === 'model_unknown' && leaving.model !== seatRegistry.seat(leaving.seat).model;
  if (leaving.named || hasSpoken || !(isAbsent(leaving) || lacksModel)) return null;

  const absent = state.participants.filter(isAbsent).map(({ seat }) => seat);
  const present = (await seatRegistry.detect()).filter((name) => !absent.includes(name));
  const taken = state.participants.filter((other) => other.role === leaving.role && !isAbsent(other));
  return mostIndependent(present, [...taken, ...(state.rules.author ? [state.rules.author] : [])], seatRegistry);
}

/** Gives a participant's role to another seat, visibly. The newcomer sits next to the one that it replaces. */
export function replaceParticipant(
  run: Run,
  leaving: Participant,
  { seat, model }: SeatRef,
  seatRegistry: SeatRegistry,
): Participant {
  const { participants, rules, subject } = run.state;
  const { role, position, persona, weight } = leaving;
  const casting = { role, position, persona, weight, searches: isWebRun(rules.preset, subject) };
  const newcomer = toParticipant({ seat, model, named: false }, casting, seatRegistry, participants);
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

/** Another vendor, else another model of a vendor that sits, else the same model in a fresh conversation. */
function mostIndependent(
  names: readonly string[],
  taken: readonly SeatRef[],
  seatRegistry: SeatRegistry,
): SeatRef | null {
  const seats = names.map((name) => seatRegistry.seat(name));
  const takenOf = ({ name, model }: Seat): SeatRef[] =>
    taken.filter(
      (other) => other.seat === name || vendorOf(other, seatRegistry) === vendorOf({ seat: name, model }, seatRegistry),
    );
  const otherVendor = seats.find((seat) => takenOf(seat).length === 0);
  if (otherVendor) return { seat: otherVendor.name, model: otherVendor.model };
  for (const seat of seats) {
    const inUse = takenOf(seat).map(({ model }) => model ?? seat.models[0]);
    const model = seat.models.find((candidate) => !inUse.some((used) => used && isSameModel(used, candidate)));
    if (model !== undefined) return { seat: seat.name, model };
  }
  const [first] = seats;
  if (!first) return null;
  return { seat: first.name, model: first.model ?? takenOf(first)[0]?.model ?? null };
}
