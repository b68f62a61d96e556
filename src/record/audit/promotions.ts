import type { SeatRef } from '../../config/config.ts';
import type { AuditRecord } from './audit.ts';

/** What a `promotion` record says of a seat. */
export interface Promotion {
  seat: string;
  /** The model that answered, and the one asked for. Null is the seat's own choice. */
  model: string | null;
  asked_model: string | null;
  result: 'promoted' | 'review_only' | 'failure';
  caught: number;
  total: number;
  false_positives: number;
}

/** The last promotion run of this very model of the seat. */
export function lastPromotion(records: readonly AuditRecord[], { seat, model }: SeatRef): Promotion | undefined {
  return runsIn(records).findLast((run) => run.seat === seat && (run.asked_model === model || run.model === model));
}

/** The seats that are promoted with the model that each would use now. */
export function promotedSeats(records: readonly AuditRecord[], modelOf: (seat: string) => string | null): string[] {
  const seats = [...new Set(runsIn(records).map(({ seat }) => seat))];
  return seats.filter((seat) => lastPromotion(records, { seat, model: modelOf(seat) })?.result === 'promoted');
}

function runsIn(records: readonly AuditRecord[]): Promotion[] {
  return records.filter((record): record is AuditRecord & Promotion => record.action === 'promotion');
}
