import type { Severity } from '../common/severity.ts';
import type { Run } from './run.ts';

/** The user's word on a run. Each goes into the audit chain. `adr` is the path of a written rebuttal. */
export type TriageIntent =
  | { type: 'accept'; finding: string }
  | { type: 'dismiss'; finding: string; reason: string; adr?: string }
  | { type: 'severity'; finding: string; severity: Severity; reason: string; adr?: string }
  | { type: 'override'; outcome: 'pass' | 'fail'; reason: string; adr?: string }
  | { type: 'undo' };

export const LABELS = ['fp', 'tp', 'triage_pending', 'retracted'] as const;

/** What the user makes of a block by the rail's peer. */
export type Label = (typeof LABELS)[number];

export type Intent =
  | TriageIntent
  | { type: 'label'; finding: string; label: Label }
  | { type: 'stop'; participant: string }
  | { type: 'retry'; participant: string }
  /** Another round on the user's question, about one finding or the whole. */
  | { type: 'round'; question: string; finding: string | null };

/** A run that can be steered. The room, the commands and MCP all go through it. */
export interface Session {
  readonly run: Run;
  /** Why the intent cannot be carried out now, or null. It ignores the reason and the question, which are not typed yet. */
  refusal(intent: Intent): string | null;
  /** Resolves once the intent is recorded or its work has begun. Rejects with a CouncilError. */
  send(intent: Intent): Promise<void>;
  /** Resolves when no work is left. */
  settled(): Promise<void>;
  /** Interrupts any work, ends the conversations and lets go of the record. */
  close(): Promise<void>;
}
