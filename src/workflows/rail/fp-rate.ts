import { DAY_MS } from '../../common/time.ts';
import type { AuditRecord } from '../../record/audit/audit.ts';
import { type CheckRecord, type LabelHistory, labelHistoriesOf, labelOf, latestChecks } from './records.ts';

export const FEWEST_EVENTS = 5;
const Z = 1.96;

export interface Rate {
  /** Case B findings, each counted once however many checks raised it. */
  events: number;
  fp: number;
  tp: number;
  unlabelled: number;
  /** These three are null below five events. */
  rate: number | null;
  lower: number | null;
  upper: number | null;
}

export interface FpRates extends Rate {
  window_days: number;
  groups: (Rate & { archetype: string; peer: string | null })[];
}

/** How often the peer's substantiated blocks were labelled false, in all and for each archetype and peer. */
export function fpRates(records: readonly AuditRecord[], now: number, days: number): FpRates {
  const histories = labelHistoriesOf(records);
  const checks = latestChecks(records, now - days * DAY_MS).filter(({ sightings }) => sightings.length > 0);
  const pairs = new Map(checks.map(({ archetype, peer }) => [`${archetype} ${peer}`, { archetype, peer }]));
  const groups = [...pairs.values()].map((pair) => {
    const own = checks.filter(({ archetype, peer }) => archetype === pair.archetype && peer === pair.peer);
    return { ...pair, ...rateOf(own, histories) };
  });
  return { window_days: days, ...rateOf(checks, histories), groups };
}

function rateOf(checks: CheckRecord[], histories: Map<string, LabelHistory>): Rate {
  const marks = new Set(checks.flatMap(({ sightings }) => sightings.map(({ mark }) => mark.id)));
  const labels = [...marks].map((mark) => labelOf(histories.get(mark)));
  const events = labels.length;
  const fp = labels.filter((label) => label === 'fp').length;
  const tp = labels.filter((label) => label === 'tp').length;
  const interval = events < FEWEST_EVENTS ? { rate: null, lower: null, upper: null } : wilson(fp, events);
  return { events, fp, tp, unlabelled: events - fp - tp, ...interval };
}

function wilson(hits: number, events: number): Pick<Rate, 'rate' | 'lower' | 'upper'> {
  const rate = hits / events;
  const centre = rate + Z ** 2 / (2 * events);
  const spread = Z * Math.sqrt((rate * (1 - rate)) / events + Z ** 2 / (4 * events ** 2));
  const scale = 1 + Z ** 2 / events;
  const round = (share: number): number => Number(Math.abs(share).toFixed(4));
  return { rate: round(rate), lower: round((centre - spread) / scale), upper: round((centre + spread) / scale) };
}

export function percent(share: number): string {
  return `${Number((share * 100).toFixed(1))}%`;
}
