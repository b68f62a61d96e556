import type { AuditRecord } from './audit.ts';

/** What a `promotion` record says of a seat. */
export interface Promotion {
  seat: string;
  result: 'promoted' | 'review_only' | 'failure';
  caught: number;
  total: number;
  false_positives: number;
}

/** Each seat's last promotion run, by the seat's name. */
export function lastPromotions(records: readonly AuditRecord[]): Map<string, Promotion> {
  const runs = records.filter((record): record is AuditRecord & Promotion => record.action === 'promotion');
  return new Map(runs.map((run) => [run.seat, run]));
}

export function promotedSeats(records: readonly AuditRecord[]): string[] {
  return [...lastPromotions(records).values()].filter(({ result }) => result === 'promoted').map(({ seat }) => seat);
}
