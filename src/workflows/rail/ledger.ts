// The rail's records in the audit chain. Every label, predicate and query is read from these.
import type { Severity } from '../../common/severity.ts';
import type { Waiver } from '../../findings/waivers/waivers.ts';
import type { AuditRecord } from '../../record/audit/audit.ts';
import type { Tiering } from './tier.ts';

export const LABELS = ['fp', 'tp', 'triage_pending', 'retracted'] as const;

/** What the user makes of a block by the rail's peer. */
export type Label = (typeof LABELS)[number];

export const CASES = ['A', 'B', "B'", 'C', 'D', 'E', 'F'] as const;

export type Case = (typeof CASES)[number];

/** A case B finding in one check. */
export interface Sighting {
  finding: string;
  severity: Severity;
  rubric: string;
  blocks: boolean;
  /** Knows the finding again as a waiver would, through rewording and moved lines. Its id names the finding. */
  mark: Waiver;
}

export type CheckEntry = {
  action: 'rail';
  run: string;
  tier: Tiering['tier'];
  archetype: string;
  case: Case | null;
  outcome: string;
  peer: string | null;
  peer_out: boolean;
  advisory: string[];
  sightings: Sighting[];
};

export type LabelEntry = {
  action: 'label';
  run: string;
  finding: string;
  mark: string;
  label: Label;
  by: string;
  reason?: string;
};

/** The history of one case B finding. */
export interface LabelHistory {
  mark: Waiver;
  /** When it first blocked; null if it has only ever advised. */
  since: number | null;
  labels: { label: Label; at: number }[];
}

export type CheckRecord = AuditRecord & CheckEntry;

/** The checks since a time. A check that was decided again, after a retry, counts as it last stood. */
export function checksOf(records: readonly AuditRecord[], since = Number.NEGATIVE_INFINITY): CheckRecord[] {
  const checks = records.filter((record): record is CheckRecord => record.action === 'rail');
  return [...new Map(checks.map((check) => [check.run, check])).values()].filter(({ at }) => Date.parse(at) >= since);
}

/** By the id of the mark. */
export function labelHistoriesOf(records: readonly AuditRecord[]): Map<string, LabelHistory> {
  const histories = new Map<string, LabelHistory>();
  for (const record of records) {
    const at = Date.parse(record.at);
    if (record.action === 'label') {
      const { mark, label } = record as AuditRecord & LabelEntry;
      histories.get(mark)?.labels.push({ label, at });
    }
    if (record.action !== 'rail') continue;
    for (const { mark, blocks } of (record as CheckRecord).sightings) {
      const { since = null, labels = [] } = histories.get(mark.id) ?? {};
      histories.set(mark.id, { mark, since: since ?? (blocks ? at : null), labels });
    }
  }
  return histories;
}

/** The latest label stands, and a retraction leaves none. */
export function labelOf(history: LabelHistory | undefined): Exclude<Label, 'retracted'> | null {
  const label = history?.labels.at(-1)?.label ?? 'retracted';
  return label === 'retracted' ? null : label;
}
