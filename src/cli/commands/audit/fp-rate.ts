import type { Command } from 'commander';
import { count, oneLine } from '../../../common/text.ts';
import { alignColumns } from '../../../report/columns.ts';
import { FEWEST_EVENTS, type FpRates, fpRates, percent, type Rate } from '../../../workflows/rail/fp-rate.ts';
import { addExamples } from '../../options.ts';
import { bar, defineQuery } from './window.ts';

export function defineFpRate(command: Command): void {
  command.description("how often the rail's peer blocked wrongly, by your labels");
  defineQuery(command, { ask: fpRates, lines });
  addExamples(command, ['council audit fp-rate', 'council audit fp-rate --window-days 90 --format json']);
}

function lines(rates: FpRates): string[] {
  const window = `in the last ${count(rates.window_days, 'day')}`;
  if (rates.events === 0) return [`No case B finding ${window}.`];
  const rows = [
    ['ARCHETYPE', 'PEER', 'FP', 'TP', 'OPEN', 'RATE', '', '95% INTERVAL'],
    ...rates.groups.map((group) => [group.archetype, oneLine(group.peer ?? ''), ...cells(group)]),
    ...(rates.groups.length > 1 ? [['all', '', ...cells(rates)]] : []),
  ];
  return [`${count(rates.events, 'case B finding')} ${window}`, '', ...alignColumns(rows, (x) => x > 1 && x < 6)];
}

function cells({ fp, tp, unlabelled, rate, lower, upper }: Rate): string[] {
  const counts = [fp, tp, unlabelled].map(String);
  if (rate === null || lower === null || upper === null) return [...counts, '', `needs ${FEWEST_EVENTS} findings`, ''];
  return [...counts, percent(rate), bar(rate), `${percent(lower)} to ${percent(upper)}`];
}
