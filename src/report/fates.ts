import { DAY_MS } from '../common/time.ts';
import { INDEPENDENCES, type Independence } from '../engine/queries.ts';
import type { ReviewEntry } from '../engine/store/summary.ts';
import type { Finding, Status } from '../findings/finding.ts';
import type { AuditRecord } from '../record/audit/audit.ts';

export const FATES = [
  'stood',
  'fixed',
  'dismissed',
  'refuted',
  'labelled_fp',
  'labelled_tp',
  'overridden',
  'uncounted',
] as const;

type Fate = (typeof FATES)[number];
type ReviewRecord = AuditRecord & ReviewEntry;

export interface FateSummary {
  window_days: number;
  groups: ({ independence: Independence; reviews: number; raised: number } & Record<Fate, number>)[];
}

/** One finding, through all of the reviews that held it. */
interface FindingHistory {
  first: ReviewRecord;
  last: ReviewRecord;
  status: Status;
  label?: unknown;
}

const BY_STATUS: Record<Status, Fate> = {
  standing: 'stood',
  disputed: 'stood',
  fixed: 'fixed',
  waived: 'dismissed',
  refuted: 'refuted',
  withdrawn: 'refuted',
  duplicate: 'uncounted',
  unverified: 'uncounted',
  pre_existing: 'uncounted',
};

/** What became of the findings that were first raised in the window, by the independence of the review that raised them. */
export function summarizeFates(records: readonly AuditRecord[], now: number, days: number): FateSummary {
  const isRecent = ({ at }: AuditRecord): boolean => Date.parse(at) >= now - days * DAY_MS;
  const byRun = new Map(records.filter(isReview).map((review) => [review.run, review]));
  const reviews = [...byRun.values()].filter((review) => !review.reused && review.seats.length > 0 && isRecent(review));
  const overridden = overriddenSubjects(records, byRun);
  const findings = historiesOf(records).filter(({ first }) => isRecent(first));

  const groups = INDEPENDENCES.map((independence) => {
    // A review that was resumed may have gained a seat, so it is grouped as it last stood.
    const isOwn = ({ run }: ReviewRecord): boolean => (byRun.get(run)?.independence ?? 'unknown') === independence;
    const fates = findings.filter(({ first }) => isOwn(first)).map((finding) => fateOf(finding, overridden));
    const counts = Object.fromEntries(FATES.map((fate) => [fate, fates.filter((one) => one === fate).length]));
    return {
      independence,
      reviews: reviews.filter(isOwn).length,
      raised: fates.length,
      ...(counts as Record<Fate, number>),
    };
  });
  return { window_days: days, groups };
}

function historiesOf(records: readonly AuditRecord[]): FindingHistory[] {
  const histories = new Map<unknown, FindingHistory>();
  for (const record of records) {
    const known = histories.get(record.fingerprint);
    if (known && record.action === 'label') known.label = record.label;
    else if (known && record.after) known.status = (record.after as Pick<Finding, 'status'>).status;
    if (!isReview(record)) continue;
    for (const { fingerprint, status } of [
      ...record.seats.flatMap(({ findings }) => findings),
      ...(record.inherited ?? []),
    ]) {
      histories.set(fingerprint, { first: record, ...histories.get(fingerprint), last: record, status });
    }
  }
  return [...histories.values()];
}

/** An override holds for each review of that kind on that subject, until it is undone. */
function overriddenSubjects(records: readonly AuditRecord[], byRun: Map<string | null, ReviewRecord>): Set<string> {
  const subjects = new Set<string>();
  for (const { action, undoes, run, computed, after } of records) {
    const review = byRun.get(run);
    if (!review || (undoes ?? action) !== 'override') continue;
    const isLetThrough = computed !== 'pass' && (after as { outcome: string }).outcome === 'pass';
    subjects[isLetThrough ? 'add' : 'delete'](subjectOf(review));
  }
  return subjects;
}

function fateOf({ status, label, last }: FindingHistory, overridden: Set<string>): Fate {
  if (BY_STATUS[status] !== 'stood') return BY_STATUS[status];
  if (label === 'fp' || label === 'tp') return `labelled_${label}`;
  return overridden.has(subjectOf(last)) ? 'overridden' : 'stood';
}

function subjectOf({ kind, subject_id }: ReviewRecord): string {
  return `${kind} ${subject_id}`;
}

function isReview(record: AuditRecord): record is ReviewRecord {
  return record.action === 'review';
}
