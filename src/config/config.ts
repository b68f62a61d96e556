import { SEVERITIES } from '../common/severity.ts';
import type { Effort } from './effort.ts';
import { parseSeatRef } from './values.ts';

/** A seat as the user names it: `NAME` or `NAME:MODEL`. */
export interface SeatRef {
  seat: string;
  model: string | null;
}

export function spellSeatRef({ seat, model }: SeatRef): string {
  return model ? `${seat}:${model}` : seat;
}

export type SeatType = 'claude' | 'codex' | 'gemini' | 'acp' | 'command' | 'openai' | 'ollama';

/** An entry of `seats`. For a built-in name it changes only the keys that it gives. */
export interface SeatSettings {
  type?: SeatType;
  command?: string[];
  model?: string;
  /** A seat is made with the run's `--effort` here, if there is one. Absent leaves it to the vendor and the user's own settings. */
  effort?: Effort;
  /** Who makes the model, for the statement of independence. */
  vendor?: string;
  base_url?: string;
  api_key_env?: string;
  /** Further request headers, each with the variable that holds its value. */
  headers_env?: Record<string, string>;
  /** Requests that the server is given at once. */
  parallel?: number;
  /** Further variables to pass on. */
  env?: string[];
  /** False withholds the vendor's key in the environment, so that the login pays. */
  use_api_key?: boolean;
  /** The model's context window in tokens. */
  context_tokens?: number;
}

export interface QualityGate {
  critical_max: number;
  high_max: number;
  min_score: number;
  on_fail: 'block' | 'warn';
  on_inconclusive: 'block' | 'warn';
}

export const INLINE_LEVELS = [...SEVERITIES, 'none'] as const;

export type InlineLevel = (typeof INLINE_LEVELS)[number];

/** The configuration with every layer and default applied. Null means "work it out". */
export interface Config {
  members: SeatRef[] | null;
  chairman: SeatRef | null;
  seats: Record<string, SeatSettings>;
  /** `--effort`, which outranks every seat's own. No file sets it. */
  effort?: Effort;
  quorum: number | null;
  /** Seconds. */
  timeout: number;
  idle_timeout: number;
  extra_rounds: number;
  /** Shards that one member reads at once. */
  concurrency: number;
  max_tokens: number | null;
  /** The most reviewable text that a run accepts, in bytes. */
  max_bytes: number;
  lang: string | null;
  /** Whether the room takes clicks and the wheel. */
  mouse: boolean;
  quality_gate: QualityGate;
  guidelines: string[] | null;
  /** House rules by glob. */
  guidelines_for: Record<string, string>;
  setup: string | null;
  done_when: string[];
  prove: boolean;
  exclude: string[];
  always_send: string[];
  secrets: { allow: string[] };
  post: { inline: InlineLevel };
  builder: SeatRef | null;
  rail: { primary: SeatRef | null; peer: SeatRef | null };
  peer_review: { provider: SeatRef | null };
  phase: { builder: SeatRef | null; reviewer: SeatRef | null };
}

/** The same for a flag that may be absent. */
export function seatRefOrNull(text: string | undefined): SeatRef | null {
  return text === undefined ? null : parseSeatRef(text);
}
