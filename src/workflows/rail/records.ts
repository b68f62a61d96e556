// The rail's records in the audit chain. Every label, predicate and query is read from these.

import type { Severity } from '../../common/severity.ts';
import type { Folders } from '../../config/folders.ts';
import type { Waiver } from '../../findings/waivers/waivers.ts';
import type { AuditRecord } from '../../record/audit/audit.ts';
import type { AuditExtract } from '../../record/audit/extract.ts';
import { readExtract } from '../../record/audit/extract.ts';
import type { Tiering } from './tier.ts';

export const LABELS = ['fp', 'tp', 'triage_pending', 'retracted'] as const;

/** What the user makes of a block by the rail's peer. */
export type Label = (typeof LABELS)[number];

export const CASES = ['A', 'B', "B'", 'C', 'D', 'E', 'F'] as const;

export type Case = (typeof CASES)[number];

/** A case B finding in one check. */
export interface CaseBFinding {
  finding: string;
  severity: Severity;
  rubric: string;
  blocks: boolean;
  /** Knows the finding again as a waiver would, through rewording and moved lines. Its id names the finding. */
  mark: Waiver;
}

/** A critical finding that the peer substantiated. */
export interface Critical {
  finding: string;
  fingerprint: string;
  title: string;
  path: string;
  subject_id: string;
  /** A digest of each changed line that it quotes. */
  code: string[];
}

export type EarlierCritical = Critical & { run: string };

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
  sightings: CaseBFinding[];
  criticals?: Critical[];
  /** The fingerprints of earlier criticals that this check resolved. */
  resolved?: string[];
};

export type LabelEntry = {
  action: 'label';
  run: string;
  finding: string;
  fingerprint?: string;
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

/** All of the chain that bears on a check. Most checks pass with nothing to remember, and are left out. */
const RAIL_RECORDS: AuditExtract = {
  name: 'rail',
  version: 1,
  select(records) {
    const [runs, criticals] = [new Set<unknown>(), new Set<unknown>()];
    return records.filter((record) => {
      if (record.action === 'review') return Boolean(record.reused) && runs.has(record.run);
      if (!isCheck(record)) return ['label', 'promotion'].includes(record.action) || criticals.has(record.fingerprint);
      if (record.peer_out || record.sightings.length > 0 || record.criticals || record.resolved) runs.add(record.run);
      for (const { fingerprint } of record.criticals ?? []) criticals.add(fingerprint);
      return runs.has(record.run);
    });
  },
};

export function readRailRecords(folders: Folders): Promise<AuditRecord[]> {
  return readExtract(folders, RAIL_RECORDS);
}

export function isCheck(record: AuditRecord): record is CheckRecord {
  return record.action === 'rail';
}

/** Each run's check since a time. One that was decided again, after a retry, is given as it last stood. */
export function latestChecks(records: readonly AuditRecord[], since = Number.NEGATIVE_INFINITY): CheckRecord[] {
  const byRun = new Map(records.filter(isCheck).map((check) => [check.run, check]));
  return [...byRun.values()].filter(({ at }) => Date.parse(at) >= since);
}

/** The checks to count: a run that only reused another's answers, as a hook's does, is the same check. */
export function checksOf(records: readonly AuditRecord[], since: number): CheckRecord[] {
  const replays = new Set(records.filter(({ action, reused }) => action === 'review' && reused).map(({ run }) => run));
  return latestChecks(records, since).filter(({ run }) => !replays.has(run));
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
    if (!isCheck(record)) continue;
    for (const { mark, blocks } of record.sightings) {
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
