import type { Command } from 'commander';
import { count } from '../../../common/text.ts';
import { alignColumns } from '../../../report/columns.ts';
import { percent } from '../../../workflows/rail/fp-rate.ts';
import { CASES, type Case } from '../../../workflows/rail/records.ts';
import { type CaseSummary, summarizeCases } from '../../../workflows/rail/summaries.ts';
import { addExamples } from '../../options.ts';
import { bar, defineQuery } from './window.ts';

const MEANINGS: Record<Case, string> = {
  A: 'both pass',
  B: 'the peer blocks, with evidence',
  "B'": 'the peer objects, without evidence',
  C: 'the primary blocks',
  D: 'both block',
  E: 'both pass, with little overlap',
  F: 'a seat was out',
};

export function defineCaseSummary(command: Command): void {
  command.description("how the rail's checks came out, case by case");
  defineQuery(command, { ask: summarizeCases, lines });
  addExamples(command, ['council audit case-summary --window-days 7']);
}

function lines({ window_days, checks, cases, no_case, tiers, advisory, e_spike }: CaseSummary): string[] {
  const window = `in the last ${count(window_days, 'day')}`;
  if (checks === 0) return [`No rail check ${window}.`];
  const cells = (amount: number): string[] => [String(amount), percent(amount / checks), bar(amount / checks)];
  const rows = [
    ['CASE', '', 'CHECKS', 'SHARE', ''],
    ...CASES.map((name) => [name, MEANINGS[name], ...cells(cases[name])]),
    ['none', 'fewer than two reviewers', ...cells(no_case)],
  ];
  const byTier = Object.entries(tiers).map(([tier, amount]) => `${amount} at ${tier}`);
  const notes = [
    ...(advisory > 0 ? [`The peer only advised on high findings in ${count(advisory, 'check')}.`] : []),
    ...(e_spike ? ['Case E has at least doubled its share since the window before.'] : []),
  ];
  return [
    `${count(checks, 'rail check')} ${window}: ${byTier.join(', ')}`,
    '',
    ...alignColumns(rows, (column) => column === 2 || column === 3),
    ...(notes.length > 0 ? ['', ...notes] : []),
  ];
}
