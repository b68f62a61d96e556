import type { Worktree } from '../../builders/worktree.ts';
import type { Participant } from '../../engine/events.ts';
import type {
  Ack,
  Collapse,
  Draft,
  Entry,
  PairError,
  PairEvent,
  PairStart,
  Report,
  SeatName,
  SeatStatus,
  Verdict,
  Verification,
} from './events.ts';

export interface SeatState {
  participant: Participant;
  worktree: Worktree;
  status: SeatStatus;
  /** Why its last turn failed, or why it ended without completing. */
  error: PairError | null;
  /** The child runs that hold its turns, oldest first. */
  runs: string[];
  merged: { head: string; into: string } | null;
  /** Its head when its worktree was removed. */
  closedAt: string | null;
}

export interface Message extends Draft {
  id: string;
  at: number;
  delivered: boolean;
  /** The turn that it was delivered in came to an end. */
  answered: boolean;
  ack: Ack | null;
}

export interface PairRound extends Report {
  round: number;
  verification: Verification | null;
  passedOver: boolean;
}

export interface PairState extends PairStart {
  startedAt: number;
  /** How long the log is, which tells two readings apart. */
  entries: number;
  seats: Record<SeatName, SeatState>;
  messages: Message[];
  rounds: PairRound[];
  verdicts: Verdict[];
  collapse: Collapse | null;
  errors: (PairError & { seat: SeatName | null; at: number })[];
}

/** Holds no rules: every decision arrives in an event. */
export function foldPair(entries: readonly Entry[], before?: PairState): PairState {
  const events = entries.flatMap(({ at, events: own }) => own.map((event) => ({ at, event })));
  const state = before ? structuredClone(before) : startOfPair(events[0]);
  for (const { event, at } of events) apply(state, event, at);
  state.entries += entries.length;
  return state;
}

function startOfPair(first: { at: number; event: PairEvent } | undefined): PairState {
  if (first?.event.type !== 'started') throw new Error('A pair begins with its `started` event.');
  const { type: _type, seats, ...start } = first.event;
  const seatOf = (name: SeatName): SeatState => ({
    ...seats[name],
    status: 'waiting',
    error: null,
    runs: [],
    merged: null,
    closedAt: null,
  });
  return {
    ...start,
    startedAt: first.at,
    entries: 0,
    seats: { impl: seatOf('impl'), review: seatOf('review') },
    messages: [],
    rounds: [],
    verdicts: [],
    collapse: null,
    errors: [],
  };
}

function apply(state: PairState, event: PairEvent, at: number): void {
  const { seats, messages, rounds } = state;
  const mark = (ids: string[], change: Partial<Message>): void => {
    for (const message of messages) if (ids.includes(message.id)) Object.assign(message, change);
  };
  switch (event.type) {
    case 'moved':
      seats[event.seat].status = event.status;
      if (event.error) {
        seats[event.seat].error = event.error;
        state.errors.push({ ...event.error, seat: event.seat, at });
      }
      break;
    case 'asked':
      seats[event.seat].runs = [...new Set([...seats[event.seat].runs, event.run])];
      mark(event.messages, { delivered: true });
      break;
    case 'answered':
      Object.assign(seats[event.seat], { participant: event.participant, error: null });
      mark(event.messages, { answered: true });
      break;
    case 'sent':
      messages.push({
        id: `M${messages.length + 1}`,
        ...event.message,
        at,
        delivered: false,
        answered: false,
        ack: null,
      });
      break;
    case 'acked':
      mark([event.message], { ack: event.ack });
      break;
    case 'reported':
      rounds.push({ ...event.report, round: rounds.length + 1, verification: null, passedOver: false });
      break;
    case 'verified':
      seats.impl.error = null;
      Object.assign(rounds.at(-1) ?? {}, { verification: event.verification });
      break;
    case 'passed-over':
      Object.assign(rounds[event.round - 1] ?? {}, { passedOver: true });
      break;
    case 'reviewed':
      state.verdicts.push(event.verdict);
      break;
    case 'revised':
      state.verdicts = state.verdicts.map((old) => (old.run === event.verdict.run ? event.verdict : old));
      break;
    case 'collapsed': {
      const { kind, reason } = event.collapse;
      if (!state.collapse) state.errors.push({ kind, reason, remedy: null, seat: null, at });
      state.collapse = event.collapse;
      break;
    }
    case 'merged':
      seats[event.seat].merged = { head: event.head, into: event.into };
      break;
    case 'harvested':
      seats[event.seat].closedAt = event.head;
      break;
    default:
  }
}
