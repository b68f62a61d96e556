import type { Severity } from '../common/severity.ts';

/** With `joinsLast`, one undo takes it back together with the action before it. */
export type FindingIntent = { finding: string; joinsLast?: boolean } & (
  | { type: 'accept'; note?: string }
  | { type: 'dismiss'; reason: string; adr?: string }
  | { type: 'severity'; severity: Severity; reason: string; adr?: string }
  /** Writes the suggested fix into the working file. `shown` is the digest of the one that the user read. */
  | { type: 'apply'; shown?: string }
  /** Takes back what the user has decided of the finding, however long ago. */
  | { type: 'reopen' }
);

/** The user's own finding. The text's first line is its title. */
export interface RaiseIntent {
  type: 'raise';
  path: string;
  side: 'old' | 'new';
  line: number;
  endLine: number;
  severity: Severity;
  text: string;
}

/** The user's word on a run. Each goes into the audit chain. `adr` is the path of a written rebuttal. */
export type TriageIntent =
  | FindingIntent
  | RaiseIntent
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

export function isTriage(intent: Intent): intent is TriageIntent {
  return !['stop', 'retry', 'round', 'prove'].includes(intent.type);
}
