import type { DependencySource } from '../subject/subject.ts';
import type { Failure } from './failure.ts';

/** What a conversation may do: nothing, read its folder, search the web (with no files), or edit its folder. */
export type SeatAccess = 'none' | 'read' | 'web' | 'write';

export type JsonSchema = Record<string, unknown>;

/** For one turn alone, never a running total. `input` includes `cached`. */
export interface Usage {
  input: number;
  cached: number;
  output: number;
  /** US dollars, where the vendor reports it. */
  cost: number | null;
}

/** Why a turn is not being worked on: its server is busy with council's other turns, or has asked for a pause. */
export type Wait =
  | { why: 'queued' }
  /** `until` is in milliseconds since the epoch. */
  | { why: 'retry'; until: number };

/** Any progress is a sign of life. */
export type TurnProgress =
  | { type: 'text'; text: string }
  /** The text so far was narration or a broken attempt: the answer starts again. */
  | { type: 'reset' }
  /** A word or two of council's own, such as "thinking". `isAssumed`: the seat itself has said nothing. */
  | { type: 'activity'; activity: string; isAssumed?: true }
  /** A use of a tool, such as "reading src/db.ts". */
  | { type: 'step'; text: string }
  /** The next piece of the model's thinking. */
  | { type: 'thought'; text: string }
  /** Null ends the wait, as any other progress does. */
  | { type: 'waiting'; wait: Wait | null };

export type TurnResult = ({ type: 'answer'; text: string } | { type: 'failure'; failure: Failure }) & {
  usage?: Usage;
  /** The model that really answered. */
  model?: string;
  /** Which login or key paid, such as "Claude login" or "ANTHROPIC_API_KEY". */
  payer?: string;
};

export interface TurnRequest {
  prompt: string;
  stage: string;
  /** This answer's own shape, which a seat uses in place of the conversation's where its protocol can. */
  schema?: JsonSchema;
  /** The engine keeps the deadlines, and aborts the turn through this. */
  signal: AbortSignal;
  onProgress: (progress: TurnProgress) => void;
}

export interface ConversationOptions {
  /** The workspace, a builder's worktree, or an empty folder. */
  folder: string;
  access: SeatAccess;
  model: string | null;
  /** Holds the keys of every answer in this conversation. */
  schema: JsonSchema;
  /** The trusted check commands that a builder without a sandbox may run. */
  commands?: readonly string[];
  /** What a reader may read beside `folder`. Only a seat that can be held to exactly that asks. */
  dependencies?: () => Promise<DependencySource[]>;
}

export interface Conversation {
  /**
   * One turn at a time. Never rejects: whatever goes wrong is a failure in the result, and an aborted turn settles at once.
   * After a failure the engine closes the conversation and replays the transcript into a new one.
   */
  ask(request: TurnRequest): Promise<TurnResult>;
  close(): Promise<void>;
}

/** The vendor of a program or server that may have any model behind it, until the user sets its `vendor`. */
export const UNKNOWN_VENDOR = 'unknown';

export interface SeatTraits {
  /** As in `--members`. */
  name: string;
  /** For people: "Gemini". */
  label: string;
  /** Seats of one vendor are not independent of each other. */
  vendor: string;
  /** The model to use when none is named; null leaves it to the seat. */
  model: string | null;
  /** `model` is council's pick from the server's list, so another of `models` may take its place. */
  picksModel?: boolean;
  /** Distinct models that can sit beside each other when this seat must fill several roles, its default first. */
  models: readonly string[];
  /** Whether a conversation recalls its earlier turns. */
  remembers: boolean;
  readsFiles: boolean;
  searches: boolean;
  builds: boolean;
  contextTokens: number;
}

export interface Seat extends SeatTraits {
  /** Fills in the traits that only its server knows: its models and their windows. Brief, and never rejects. */
  survey?(model: string | null): Promise<void>;
  /** Fills in `models` from the CLI's own list. It starts the CLI, so it is for when a second model is needed. Never rejects. */
  findModels?(): Promise<void>;
  /** What each run that seats it must tell the user, such as a lock-down that it lacks. It may grow with any turn. */
  notices?: ReadonlySet<string>;
  /** For a seat that serves several makers' models. */
  vendorOf?(model: string | null): string;
  /** Starts what takes time and costs no quota, in the background. */
  warm(): void;
  /** Returns at once and gets ready in the background; a failure to start is the first turn's result. */
  open(options: ConversationOptions): Conversation;
  /** Ends every conversation and process. A later `open` starts afresh. */
  close(): Promise<void>;
}

/** All the seats that a command can call on. Each is made once. */
export interface SeatRegistry {
  /** Throws a usage error for an unknown name. */
  seat(name: string): Seat;
  /** The seats that may sit without being named, best first. Starts no process, and includes no built-in paid API. */
  detect(): Promise<string[]>;
  close(): Promise<void>;
}
