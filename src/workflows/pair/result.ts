import { tipOf } from '../../builders/worktree.ts';
import type { Folders } from '../../config/folders.ts';
import type { Outcome } from '../../engine/decision.ts';
import { type Independence, independenceAmong } from '../../engine/queries.ts';
import { tryGit } from '../../git/run.ts';
import { workerOf } from '../../record/runs.ts';
import { hasEnded } from './agenda.ts';
import {
  type Ack,
  type Draft,
  type Inheritance,
  type PairError,
  SEATS,
  type SeatName,
  type SeatStatus,
  type Verification,
} from './events.ts';
import { judgePair } from './outcome.ts';
import type { Message, PairState } from './state.ts';
import { notesFile } from './store.ts';

export interface MessageResult extends Draft {
  id: string;
  at: string;
  stage: 'sent' | 'delivered' | 'acked';
  ack: Ack | null;
}

export interface PairSeatResult {
  name: SeatName;
  seat: string;
  model: string | null;
  /** `interrupted`: it was working when its driver was killed. */
  state: SeatStatus | 'interrupted';
  error: PairError | null;
  branch: string | null;
  /** Null once it is removed. */
  worktree: string | null;
  notes_file: string;
  merged: string | null;
  runs: string[];
}

export interface PairResult {
  run: string;
  task: string;
  /** `paused`: no process drives it. */
  status: 'running' | 'paused' | 'finished' | 'collapsed';
  outcome: Outcome;
  reasons: string[];
  head: string;
  reviewed_commit: string | null;
  verdict: 'PASS' | 'BLOCK' | null;
  stale: boolean;
  findings: string[];
  verdicts: { verdict: string; round: number; reviewed_commit: string; final: boolean; stale: boolean; run: string }[];
  verification: Verification['state'] | null;
  review_file: string | null;
  rounds: number;
  max_rounds: number;
  independence: Independence;
  /** The seats are the demo's scripted voices. */
  scripted: boolean;
  notices: string[];
  continues: Inheritance | null;
  seats: PairSeatResult[];
  messages: MessageResult[];
}

const LOST: Record<Independence, string[]> = {
  cross_vendor: [],
  cross_family: [
    'Both seats come from one vendor, so independence is reduced: its models tend to miss the same faults.',
  ],
  same_model: ['Both seats are the same model, so the review is not independent: only the conversation is fresh.'],
  unknown: ['The seats may share a vendor or a model. Give each its `vendor` under `seats` in the configuration.'],
};

/** The head is read from git, so that a commit made by hand makes the verdict stale too. */
export async function describePair(folders: Folders, state: PairState): Promise<PairResult> {
  const head = await headOfSeat(state, 'impl');
  const isDriven = workerOf(folders, state.id) !== null;
  const isOver = SEATS.every((seat) => hasEnded(state.seats[seat]));
  const last = state.verdicts.at(-1);
  return {
    run: state.id,
    task: state.task,
    status: state.collapse ? 'collapsed' : isOver ? 'finished' : isDriven ? 'running' : 'paused',
    ...judgePair(state, head),
    head,
    reviewed_commit: last?.commit ?? null,
    verdict: last?.verdict ?? null,
    stale: last !== undefined && last.commit !== head,
    findings: last?.findings ?? [],
    verdicts: state.verdicts.map(({ verdict, round, commit, final, run }) => {
      return { verdict, round, reviewed_commit: commit, final, stale: commit !== head, run };
    }),
    verification: state.rounds.at(-1)?.verification?.state ?? null,
    review_file: last ? state.reviewFile : null,
    rounds: state.rounds.length,
    max_rounds: state.maxRounds,
    independence: independenceOfPair(state),
    scripted: state.scripted ?? false,
    notices: noticesOf(state),
    continues: state.earlier,
    seats: SEATS.map((seat) => seatResult(folders, state, seat)),
    messages: state.messages.map(messageResult),
  };
}

export function seatResult(folders: Folders, { id, seats }: PairState, name: SeatName): PairSeatResult {
  const { participant, worktree, status, error, merged, closedAt, runs } = seats[name];
  return {
    name,
    seat: participant.seat,
    model: participant.model,
    state: status === 'working' && workerOf(folders, id) === null ? 'interrupted' : status,
    error,
    branch: worktree.branch,
    worktree: closedAt ? null : worktree.folder,
    notes_file: notesFile(folders, id, name),
    merged: merged?.into ?? null,
    runs,
  };
}

export function messageResult({ delivered, answered: _answered, at, ...message }: Message): MessageResult {
  return {
    ...message,
    at: new Date(at).toISOString(),
    stage: message.ack ? 'acked' : delivered ? 'delivered' : 'sent',
  };
}

export function noticesOf(state: PairState): string[] {
  const overlooked = state.messages
    .filter(({ kind, answered, ack }) => kind === 'whisper' && answered && !ack)
    .map(({ id, to }) => `The seat ${to} has not acked your whisper ${id}. Check that it was carried out.`);
  return [...state.notices, ...LOST[independenceOfPair(state)], ...overlooked];
}

export async function headOfSeat({ seats, rounds }: PairState, seat: SeatName): Promise<string> {
  const { worktree, closedAt, merged } = seats[seat];
  const tip = await tryGit(worktree.root, ['rev-parse', '--verify', '-q', tipOf(worktree)]);
  return tip ?? closedAt ?? merged?.head ?? (seat === 'impl' ? rounds.at(-1)?.commit : null) ?? worktree.start;
}

function independenceOfPair({ seats }: PairState): Independence {
  return independenceAmong(SEATS.map((seat) => seats[seat].participant));
}
