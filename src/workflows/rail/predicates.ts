import { count } from '../../common/text.ts';
import type { SeatRef } from '../../config/config.ts';
import type { Archetype, Matrix } from '../../config/matrix.ts';
import type { AuditRecord } from '../../record/audit/audit.ts';
import { lastPromotion } from '../../record/audit/promotions.ts';
import { fpRates, percent } from './fp-rate.ts';
import { checksOf } from './ledger.ts';

const MINUTE_MS = 60_000;

interface Question {
  peer: SeatRef;
  archetype: Archetype;
  limits: Matrix['predicates'];
  records: readonly AuditRecord[];
  now: number;
}

/** Each reason why this peer only advises on this archetype. With none, it can block. */
export function whyAdvisory(question: Question): string[] {
  const { name, advisory_only, disable } = question.archetype;
  return [
    advisory_only && `the routing matrix makes ${name} advisory only`,
    disable.false_positives && falsePositives(question),
    disable.outages && outages(question),
    disable.catch_rate && catchRate(question),
  ].filter((reason) => reason !== false);
}

function falsePositives({ peer, archetype, limits, records, now }: Question): string | false {
  const { over, days } = limits.false_positives;
  const { groups } = fpRates(records, now, days);
  const lower = groups.find((group) => group.archetype === archetype.name && group.peer === peer.seat)?.lower ?? 0;
  return (
    lower > over &&
    `its false-positive rate in ${archetype.name} is at least ${percent(lower)} over ${count(days, 'day')} (limit ${percent(over)})`
  );
}

function outages({ peer, limits, records, now }: Question): string | false {
  const { at_least, minutes } = limits.outages;
  const missed = checksOf(records, now - minutes * MINUTE_MS).filter(
    (check) => check.peer === peer.seat && check.peer_out,
  );
  return missed.length >= at_least && `it had ${count(missed.length, 'outage')} in ${count(minutes, 'minute')}`;
}

function catchRate({ peer, limits, records }: Question): string | false {
  const last = lastPromotion(records, peer);
  const { under } = limits.catch_rate;
  if (!last || last.caught / last.total >= under) return false;
  return `it caught ${last.caught} of ${last.total} defects in its last promotion run (limit ${percent(under)})`;
}
