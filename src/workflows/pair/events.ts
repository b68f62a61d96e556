import type { Worktree } from '../../builders/worktree.ts';
import type { Participant, Rules } from '../../engine/events.ts';
import type { CommandOutcome } from '../../subject/floor/check-order.ts';

export const SEATS = ['impl', 'review'] as const;
export const ACKS = ['considered', 'deferred', 'rejected'] as const;
export const ERROR_KINDS = [
  'abandoned',
  'superseded',
  'verification_blocked',
  'broken_environment',
  'round_cap',
  'no_change',
  'seat_failed',
  'write_guard',
] as const;

export type SeatName = (typeof SEATS)[number];
export type AckStatus = (typeof ACKS)[number];
export type ErrorKind = (typeof ERROR_KINDS)[number];

/** A `failed` seat is asked again when the pair is resumed. The last three are for good. */
export type SeatStatus = 'waiting' | 'working' | 'failed' | 'completed' | 'stopped' | 'collapsed';

export interface PairError {
  kind: ErrorKind;
  reason: string;
  remedy: string | null;
}

export interface Draft {
  /** A `note` comes from a person or an outside agent, whatever `from` says. A `whisper` is the user's order. */
  kind: 'milestone' | 'challenge' | 'checks' | 'final' | 'note' | 'whisper';
  from: string;
  to: SeatName;
  text: string;
  commit: string | null;
}

export interface Ack {
  status: AckStatus;
  reason: string;
  /** `user` when it did not come from the seat itself. */
  by: SeatName | 'user' | 'agent';
}

/** What the implementer said at the end of a turn. Each report is a round. */
export interface Report {
  commit: string;
  final: boolean;
  itemsDone: number[];
}

/** `done_when` on a commit. `blocked`: what fails there failed before the pair's work too. */
export interface Verification {
  state: 'passed' | 'failed' | 'blocked';
  checks: { command: string; passed: boolean; failedBefore: boolean; output: string }[];
}

export interface Verdict {
  verdict: 'PASS' | 'BLOCK';
  round: number;
  commit: string;
  /** Given after `final`, on the commit that it named. */
  final: boolean;
  /** The child run that holds the review. */
  run: string;
  /** The headlines of the findings that count. */
  findings: string[];
  /** Of a PASS: the text that the reviewer was not sent. */
  caveat?: string | null;
  /** The user has triaged or overridden the review. */
  byUser?: boolean;
  text: string;
}

/** What a continued pair knows of the one before it. */
export interface Inheritance {
  run: string;
  /** `carried`: unmerged, and now in the new worktree. `conflict`: unmerged, and left where it was. */
  work: 'none' | 'merged' | 'carried' | 'conflict';
  files: string[];
  itemsDone: number[];
  findings: string[];
}

export interface PairStart {
  id: string;
  task: string;
  items: string[];
  inputs: string[];
  rules: Rules;
  /** `done_when` on the start of the work. */
  baseline?: Pick<CommandOutcome, 'command' | 'state'>[];
  maxRounds: number;
  seats: Record<SeatName, { participant: Participant; worktree: Worktree }>;
  /** Within the reviewer's worktree. */
  reviewFile: string;
  /** The routing matrix lets the reviewer see the change alone. */
  diffOnly: boolean;
  /** The seats are the demo's scripted voices. */
  scripted?: boolean;
  earlier: Inheritance | null;
  notices: string[];
}

export interface Collapse {
  kind: ErrorKind;
  reason: string;
  withSeats: boolean;
}

export type PairEvent =
  | ({ type: 'started' } & PairStart)
  | { type: 'moved'; seat: SeatName; status: SeatStatus; error?: PairError }
  /** A turn began in this child run, with these messages in its prompt. */
  | { type: 'asked'; seat: SeatName; run: string; messages: string[] }
  /** `participant` is who really answered, with the model that it is held to from now on. */
  | { type: 'answered'; seat: SeatName; participant: Participant; messages: string[] }
  | { type: 'sent'; message: Draft }
  | { type: 'acked'; message: string; ack: Ack }
  | { type: 'reported'; report: Report }
  /** Of the latest report. */
  | { type: 'verified'; verification: Verification }
  | { type: 'reviewed'; verdict: Verdict }
  /** Takes the place of the verdict of the same review. */
  | { type: 'revised'; verdict: Verdict }
  /** A milestone with nothing in it that a seat could read. */
  | { type: 'passed-over'; round: number }
  | { type: 'collapsed'; collapse: Collapse }
  | { type: 'merged'; seat: SeatName; head: string; into: string }
  /** Its worktree is removed. */
  | { type: 'harvested'; seat: SeatName; head: string };

/** A line of the log. Its events happen together or, after a crash, not at all. */
export interface Entry {
  at: number;
  events: PairEvent[];
}
