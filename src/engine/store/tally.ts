import type { AuditRecord } from '../../record/audit/audit.ts';
import type { SeatWork } from './summary.ts';

export interface SeatTally {
  seat: string;
  runs: number;
  raised: number;
  verified: number;
  refuted: number;
  accepted: number;
  dismissed: number;
  duration_ms: number;
  tokens: number;
}

type Word = { status: string; accepted?: boolean };

/** Each seat's track record. A finding counts once, as it last stood, however many runs reused or carried it. */
export function tallySeats(records: readonly AuditRecord[]): SeatTally[] {
  const reviews = new Map<string | null, SeatWork[]>();
  const words = new Map<unknown, Word>();
  for (const record of records) {
    if (record.action === 'review') reviews.set(record.run, record.seats as SeatWork[]);
    else if (record.fingerprint && record.after) words.set(record.fingerprint, record.after as Word);
  }
  const works = [...reviews.values()].flat();
  return [...new Set(works.map(({ seat }) => seat))].sort().map((seat) => {
    const own = works.filter((work) => work.seat === seat);
    const latest = new Map(own.flatMap((work) => work.findings).map((finding) => [finding.fingerprint, finding]));
    const findings = [...latest.values()].map((finding) => ({ ...finding, word: words.get(finding.fingerprint) }));
    return {
      seat,
      runs: own.filter(({ turns }) => turns > 0).length,
      raised: findings.length,
      verified: findings.filter(({ verified }) => verified).length,
      refuted: findings.filter(({ status }) => status === 'refuted').length,
      accepted: findings.filter(({ word }) => word?.accepted).length,
      dismissed: findings.filter(({ word, status }) => (word?.status ?? status) === 'waived').length,
      duration_ms: own.reduce((sum, { ms }) => sum + ms, 0),
      tokens: own.reduce((sum, { tokens }) => sum + tokens, 0),
    };
  });
}
