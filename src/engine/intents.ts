import type { Severity } from '../common/severity.ts';

/** The user's word on a run. Each goes into the audit chain. `adr` is the path of a written rebuttal. */
export type TriageIntent =
  | { type: 'accept'; finding: string }
  | { type: 'dismiss'; finding: string; reason: string; adr?: string }
  | { type: 'severity'; finding: string; severity: Severity; reason: string; adr?: string }
  | { type: 'override'; outcome: 'pass' | 'fail'; reason: string; adr?: string }
  | { type: 'undo' };

export type Intent =
  | TriageIntent
  | { type: 'stop'; participant: string }
  | { type: 'retry'; participant: string }
  /** Proofs of these findings or, with none named, of each grave one that lacks it. */
  | { type: 'prove'; findings: string[] }
  /** Another round on the user's question, about one finding or the whole. */
  | { type: 'round'; question: string; finding: string | null };
