import { shortCommit } from '../../common/hash.ts';
import { oneLine } from '../../common/text.ts';
import { spellSeatRef } from '../../config/config.ts';
import { alignColumns } from '../../report/columns.ts';
import { indented } from '../../report/indent.ts';
import { dotted, SCRIPTED } from '../../report/words/run.ts';
import type { ClosedSeat } from './done.ts';
import { SEATS, type SeatName } from './events.ts';
import type { Observation } from './queries.ts';
import { type MessageResult, messageResult, noticesOf, type PairResult, type PairSeatResult } from './result.ts';
import type { PairState } from './state.ts';

export function pairLines(result: PairResult): string[] {
  const { status, verdict, reviewed_commit: reviewed, seats, messages } = result;
  const word = status === 'finished' ? result.outcome : status;
  const stale = result.stale ? ` (stale: the head is ${shortCommit(result.head)})` : '';
  const blocks = [
    [
      `${word.toUpperCase()}  ${dotted([`pair ${result.run}`, oneLine(result.task, 60)])}`,
      ...result.reasons.map((reason) => oneLine(reason)),
      ...(result.scripted ? [SCRIPTED] : []),
    ],
    alignColumns(seats.map(seatCells)),
    [
      dotted([
        `Round ${result.rounds} of ${result.max_rounds}`,
        reviewed ? `${verdict} on ${shortCommit(reviewed)}${stale}` : 'no verdict yet',
        result.review_file,
      ]),
      ...result.findings.map((finding) => `  ${finding}`),
    ],
    alignColumns(messages.map((message) => [...headCells(message), oneLine(message.text, 44)])),
    result.notices.map((notice) => `! ${oneLine(notice)}`),
    nextLines(result),
  ];
  return spaced(blocks);
}

export function messageLines(messages: readonly MessageResult[]): string[] {
  return spaced(messages.map((message) => [headCells(message).join('  '), ...indented(message.text)]));
}

export function observationLines(seat: Observation): string[] {
  return spaced([
    [dotted(seatCells(seat)), dotted([`head ${shortCommit(seat.head)}`, seat.worktree])],
    seat.error ? [oneLine(`${seat.error.reason} ${seat.error.remedy ?? ''}`)] : [],
    ...seat.turns.map(({ run, status, text }, index) => [
      `Turn ${index + 1}: ${status} (run ${run})`,
      ...indented(text),
    ]),
    seat.notes ? [`Notes (${seat.notes_file})`, ...indented(seat.notes)] : [],
    seat.inbox.length > 0 ? ['Inbox', ...messageLines(seat.inbox)] : [],
  ]);
}

export function closedSeatLine({ seat, merged, kept_branch: branch }: ClosedSeat): string {
  const work = merged ? `is merged as ${shortCommit(merged)}` : branch ? `stays on ${branch}` : 'needed no merge';
  return `The work of ${seat} ${work}, and its worktree is removed.`;
}

/** A line for each thing that has happened since `before`; without it, the opening. */
export function progressLines(before: PairState | null, now: PairState): string[] {
  if (!before) {
    const seats = SEATS.map((seat) => `${seat}: ${now.seats[seat].participant.label}`);
    return [
      dotted([`pair ${now.id}`, ...seats]),
      ...(now.scripted ? [SCRIPTED] : []),
      ...noticesOf(now).map((notice) => `! ${oneLine(notice)}`),
    ];
  }
  const acked = now.messages.filter(({ ack }, index) => ack && ack.status !== before.messages[index]?.ack?.status);
  const sent = now.messages.slice(before.messages.length).map(messageResult);
  const moved = SEATS.filter((seat) => ![before.seats[seat].status, 'waiting'].includes(now.seats[seat].status));
  return [
    ...acked.map(({ id, ack }) => `  ${id} ${ack?.status} by ${ack?.by}`),
    ...sent.map((message) => `  ${[...headCells(message).slice(0, -1), oneLine(message.text, 70)].join('  ')}`),
    ...moved.map((seat) => `${seat}: ${activityOf(now, seat)}`),
  ];
}

function activityOf({ seats, rounds }: PairState, seat: SeatName): string {
  const { status } = seats[seat];
  if (status !== 'working') return status;
  if (seat === 'review') return 'reviewing';
  const last = rounds.at(-1);
  return last?.final && !last.verification ? 'checking the final commit' : `round ${rounds.length + 1}`;
}

function nextLines({ run, status, outcome, seats }: PairResult): string[] {
  const remedies = seats.flatMap(({ error }) => (status === 'collapsed' ? [] : (error?.remedy ?? [])));
  if (status === 'paused') return [...remedies, `Carry on: council pair resume ${run}`];
  const held = seats.filter(({ worktree }) => worktree !== null);
  if (status === 'running' || held.length === 0) return [];
  if (outcome !== 'pass') return remedies.length > 0 ? remedies : [`Go on in a new pair: council pair continue ${run}`];
  return [`Merge it: ${held.map(({ name }) => `council pair done ${name} --run-id ${run}`).join(' && ')}`];
}

function seatCells({ name, seat, model, state, branch, worktree, merged }: PairSeatResult): string[] {
  const where = merged ? `merged as ${shortCommit(merged)}` : worktree ? (branch ?? '') : 'closed';
  return [name, oneLine(spellSeatRef({ seat, model })), state, where];
}

function headCells({ id, kind, from, to, stage, ack }: MessageResult): string[] {
  return [id, `${from} → ${to}`, kind, ack?.status ?? stage];
}

function spaced(blocks: string[][]): string[] {
  return blocks.filter(({ length }) => length > 0).flatMap((block, index) => (index > 0 ? ['', ...block] : block));
}
