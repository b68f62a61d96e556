import type { Command } from 'commander';
import { count, oneLine } from '../../../common/text.ts';
import { alignColumns } from '../../../report/columns.ts';
import { summarizeWriteGuard, type WriteGuardSummary } from '../../../workflows/rail/summaries.ts';
import { addExamples } from '../../options.ts';
import { bar, defineQuery } from './window.ts';

export function defineWriteGuardSummary(command: Command): void {
  command.description('what the write guard kept builders from changing');
  defineQuery(command, { ask: summarizeWriteGuard, lines });
  addExamples(command, ['council audit writeguard-summary']);
}

function lines({ window_days, refusals, paths }: WriteGuardSummary): string[] {
  const window = `in the last ${count(window_days, 'day')}`;
  if (refusals === 0) return [`The write guard refused nothing ${window}.`];
  const rows = paths.map(({ path, count: times, last, reason }) => [
    oneLine(path, 60),
    String(times),
    bar(times / refusals),
    last.slice(0, 10),
    reason,
  ]);
  return [
    `${count(refusals, 'refusal')} ${window}`,
    '',
    ...alignColumns([['PATH', 'TIMES', '', 'LAST', 'WHY'], ...rows], (column) => column === 1),
  ];
}
