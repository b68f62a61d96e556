// What the two seats' turns have in common: the messages that go in, and the acks and notes that come out.
import * as z from 'zod';
import { oneLine } from '../../common/text.ts';
import type { RunContext } from '../../engine/context.ts';
import type { Participant } from '../../engine/events.ts';
import { modelOf } from '../../engine/queries.ts';
import type { Run } from '../../engine/run.ts';
import { readText, replaceFile } from '../../record/files.ts';
import { describeFailure, type Failure } from '../../seats/failure.ts';
import { ACKS, type PairError, type PairEvent, type SeatName } from './events.ts';
import { dueTo } from './messages.ts';
import type { Message, PairState } from './state.ts';
import { notesFile } from './store.ts';

/** One step of one seat, with the pair as it stood when the step began. */
export interface PairTurn {
  context: RunContext;
  state: PairState;
  seat: SeatName;
  signal: AbortSignal;
  /** Records that the seat is being asked in this child run, and shows it. */
  begin(run: Run): Promise<void>;
}

export interface TurnEnd {
  events: PairEvent[];
  /** The seat failed, or with `stops` has ended for good. */
  error?: PairError;
  stops?: boolean;
}

export const SHARED_KEYS = {
  acks: z.array(
    z.object({
      message: z.string().overwrite((id) => id.trim().toUpperCase()),
      reason: z.string(),
      status: z.enum(ACKS),
    }),
  ),
  notes: z.string().nullable(),
};

type Shared = z.output<z.ZodObject<typeof SHARED_KEYS>>;

/** What prompts/parts/pair-task.md and pair-messages.md need. */
export function turnView({ context, state, seat }: PairTurn): object {
  const due = dueTo(state, seat);
  const senderOf = ({ kind, from }: Message): string => (kind === 'note' ? `outside the pair, signed ${from}` : from);
  const messages = due.filter(({ kind }) => kind !== 'whisper').map((one) => ({ ...one, sender: senderOf(one) }));
  // Every order stays in view, since a new conversation has not heard the earlier ones.
  const orders = state.messages
    .filter(({ kind, to }) => kind === 'whisper' && to === seat)
    .map((one) => ({ ...one, isDue: due.includes(one) }));
  return {
    task: state.task,
    items: state.items.map((text, index) => ({ number: index + 1, text })),
    hasItems: state.items.length > 0,
    messages,
    hasMessages: messages.length > 0,
    orders,
    hasOrders: orders.length > 0,
    ownNotes: readText(notesFile(context.folders, state.id, seat)),
    lang: state.rules.lang,
  };
}

/** What the reviewer's prompt shows of all that the implementer was told from outside the pair. */
export function toldImplementerView({ messages }: PairState): object {
  const told = messages.filter(({ to }) => to === 'impl');
  const orders = told.filter(({ kind }) => kind === 'whisper');
  const notes = told.filter(({ kind }) => kind === 'note');
  return { wasTold: orders.length + notes.length > 0, implementerOrders: orders, implementerNotes: notes };
}

/** A whisper cannot be rejected, nor put off in what may be the seat's last turn. A seat that overlooks one is reminded. */
export function whisperProblem(
  { state, seat }: PairTurn,
  { acks }: Shared,
  { isLast, isFirstTry }: { isLast: boolean; isFirstTry: boolean },
): string | null {
  for (const { id } of dueTo(state, seat).filter(({ kind }) => kind === 'whisper')) {
    const status = acks.findLast(({ message }) => message === id)?.status;
    if (status === 'rejected' || (isLast && status === 'deferred') || (isFirstTry && !status)) {
      return `${id} is the user's order and cannot be ${status ?? 'passed over'}: carry it out, and ack it as considered`;
    }
  }
  return null;
}

/** Keeps the seat's notes, and gives the events of its acks. A seat can ack only what it was shown. */
export function takeAnswers(
  { context, state, seat }: PairTurn,
  run: Run,
  speaker: Participant,
  answers: Shared[],
): PairEvent[] {
  const notes = answers.flatMap((answer) => answer.notes ?? []).join('\n\n');
  if (notes) replaceFile(notesFile(context.folders, state.id, seat), `${notes}\n`);
  const messages = dueTo(state, seat).map(({ id }) => id);
  const acks = answers.flatMap((answer) => answer.acks).filter(({ message }) => messages.includes(message));
  const participant = { ...speaker, named: true, model: speaker.model ?? modelOf(run.state, speaker) };
  return [
    { type: 'answered', seat, participant, messages },
    ...acks.map(
      ({ message, status, reason }): PairEvent => ({
        type: 'acked',
        message,
        ack: { status, reason: oneLine(reason), by: seat },
      }),
    ),
  ];
}

export function seatFailed({ seat }: PairTurn, { label }: Participant, failure: Failure): TurnEnd {
  const remedy = failure.remedy
    .replace('council resume', 'council pair resume')
    .replace('--members', `\`council pair continue --${seat}\``);
  return { events: [], error: { kind: 'seat_failed', reason: `${label}: ${describeFailure(failure)}`, remedy } };
}
