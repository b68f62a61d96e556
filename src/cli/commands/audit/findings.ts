import type { Command } from 'commander';
import { count } from '../../../common/text.ts';
import { alignColumns } from '../../../report/columns.ts';
import type { FateSummary } from '../../../report/fates.ts';
import { FATES, summarizeFates } from '../../../report/fates.ts';
import { addExamples } from '../../options.ts';
import { defineQuery } from './window.ts';

export function defineFindings(command: Command): void {
  command.description('what became of findings, by how independent their reviewers were');
  defineQuery(command, { ask: summarizeFates, lines });
  addExamples(command, ['council audit findings', 'council audit findings --window-days 90 --format json']);
}

function lines({ window_days, groups }: FateSummary): string[] {
  const window = `in the last ${count(window_days, 'day')}`;
  const reviews = groups.reduce((sum, group) => sum + group.reviews, 0);
  if (groups.every((group) => group.reviews + group.raised === 0)) return [`No seat has finished a review ${window}.`];
  const shown = groups.filter((group) => group.independence !== 'unknown' || group.reviews + group.raised > 0);
  const rows = [
    ['', ...shown.map(({ independence }) => independence.replace('_', ' ').toUpperCase())],
    ...(['reviews', 'raised', ...FATES] as const).map((name, index) => [
      `${index > 1 ? '  ' : ''}${name.replace('_', ' ')}`,
      ...shown.map((group) => String(group[name])),
    ]),
  ];
  return [`${count(reviews, 'review')} ${window}`, '', ...alignColumns(rows, (column) => column > 0)];
}
