import { count } from '../../common/text.ts';
import type { SeatRef } from '../../config/config.ts';
import type { Archetype, Matrix } from '../../config/matrix.ts';
import type { AuditRecord } from '../../record/audit/audit.ts';
import { lastPromotion } from '../../record/audit/promotions.ts';
import { fpRates, percent } from './fp-rate.ts';
import { checksOf } from './records.ts';

const MINUTE_MS = 60_000;

interface PeerHistory {
  peer: SeatRef;
  archetype: Archetype;
  limits: Matrix['predicates'];
  records: readonly AuditRecord[];
  now: number;
}

/** Each reason why this peer only advises on high findings in this archetype. With none, they can block. */
export function whyAdvisory(history: PeerHistory): string[] {
  const { name, advisory_only, disable } = history.archetype;
  return [
    advisory_only && `the routing matrix makes ${name} advisory only`,
    disable.false_positives && falsePositives(history),
    disable.outages && outages(history),
    disable.catch_rate && catchRate(history),
  ].filter((reason) => reason !== false);
}

function falsePositives({ peer, archetype, limits, records, now }: PeerHistory): string | false {
  const { over, days } = limits.false_positives;
  const { groups } = fpRates(records, now, days);
  const lower = groups.find((group) => group.archetype === archetype.name && group.peer === peer.seat)?.lower ?? 0;
  return (
    lower > over &&
    `its false-positive rate in ${archetype.name} is at least ${percent(lower)} over ${count(days, 'day')} (limit ${percent(over)})`
  );
}

function outages({ peer, limits, records, now }: PeerHistory): string | false {
  const { at_least, minutes } = limits.outages;
  const missed = checksOf(records, now - minutes * MINUTE_MS).filter(
    (check) => check.peer === peer.seat && check.peer_out,
  );
  return missed.length >= at_least && `it had ${count(missed.length, 'outage')} in ${count(minutes, 'minute')}`;
}

function catchRate({ peer, limits, records }: PeerHistory): string | false {
  const last = lastPromotion(records, peer);
  const { under } = limits.catch_rate;
  if (!last || last.caught / last.total >= under) return false;
  return `it caught ${last.caught} of ${last.total} defects in its last promotion run (limit ${percent(under)})`;
}
