import type { Breach } from '../../builders/write-guard.ts';
import { DAY_MS } from '../../common/time.ts';
import type { AuditRecord } from '../../record/audit/audit.ts';
import { CASES, type Case, type CheckRecord, checksOf } from './records.ts';

const FEWEST_FOR_SPIKE = 5;
const SPIKE_FACTOR = 2;

export interface CaseSummary {
  window_days: number;
  checks: number;
  cases: Record<Case, number>;
  /** Checks with fewer than two reviewers. */
  no_case: number;
  tiers: Record<string, number>;
  /** Checks in which the peer only advised. */
  advisory: number;
  /** Case E has at least doubled its share since the window before. Nothing follows from it. */
  e_spike: boolean;
}

export interface WriteGuardSummary {
  window_days: number;
  refusals: number;
  /** The most often refused first. */
  paths: (Breach & { count: number; last: string })[];
}

export function summarizeCases(records: readonly AuditRecord[], now: number, days: number): CaseSummary {
  const start = now - days * DAY_MS;
  const checks = checksOf(records, start);
  const before = checksOf(records, start - days * DAY_MS).filter(({ at }) => Date.parse(at) < start);
  const tally = <Key extends string>(keys: readonly Key[], field: 'case' | 'tier'): Record<Key, number> =>
    Object.fromEntries(keys.map((key) => [key, checks.filter((check) => check[field] === key).length])) as Record<
      Key,
      number
    >;
  const cases = tally(CASES, 'case');
  return {
    window_days: days,
    checks: checks.length,
    cases,
    no_case: checks.filter((check) => check.case === null).length,
    tiers: tally(['L0', 'L1', 'L2'], 'tier'),
    advisory: checks.filter(({ advisory }) => advisory.length > 0).length,
    e_spike: cases.E >= FEWEST_FOR_SPIKE && shareOfE(checks) >= SPIKE_FACTOR * shareOfE(before),
  };
}

export function summarizeWriteGuard(records: readonly AuditRecord[], now: number, days: number): WriteGuardSummary {
  const refusals = records.filter(({ action, at }) => action === 'writeguard' && Date.parse(at) >= now - days * DAY_MS);
  const paths = new Map<string, WriteGuardSummary['paths'][number]>();
  for (const { at, breaches } of refusals) {
    for (const breach of breaches as Breach[]) {
      paths.set(breach.path, { ...breach, count: (paths.get(breach.path)?.count ?? 0) + 1, last: at });
    }
  }
  return { window_days: days, refusals: refusals.length, paths: [...paths.values()].sort((a, b) => b.count - a.count) };
}

/** NaN when no check had a case, which makes no spike. */
function shareOfE(checks: CheckRecord[]): number {
  return checks.filter((check) => check.case === 'E').length / checks.filter((check) => check.case !== null).length;
}
