import stringWidth from 'fast-string-width';
import { alignColumns } from '../columns.ts';
import { bar, type Style } from '../paint.ts';
import { type Pen } from '../pen.ts';
import type { Result } from '../result/result.ts';
import { dimensionName, points, scorersOf, seatScore } from '../words/run.ts';

const BAR_CELLS = 10;

/** A row for each dimension. Members' columns give way on a narrow terminal, and a long basis goes under its row. */
export function cardRows(result: Result, pen: Pen): string[] {
  const scorers = scorersOf(result);
  if (result.dimensions.every(({ score }) => score === null)) return [];
  const table = [
    [pen.paint('Score card', 'bold'), '', '', '', ...scorers.map(({ label }) => pen.paint(label, 'dim'))],
    ...result.dimensions.map((dimension) => [
      `  ${dimensionName(dimension)}`,
      pen.paint(`${points(dimension.weight)}%`, 'dim'),
      pen.paint(bar((dimension.score ?? 0) / 100, BAR_CELLS), styleOf(dimension.score)),
      pen.paint(points(dimension.score), 'bold'),
      ...scorers.map(({ name }) => seatScore(dimension, name)),
    ]),
  ];
  const layouts = [
    table,
    table.map((row) => row.slice(0, 4)),
    table.map(([name = '', , , score = '']) => [name, score]),
  ];
  const aligned = layouts.map((rows) => alignColumns(rows, (column) => column > 0));
  const [heading = '', ...rows] = aligned.find(([row = '']) => stringWidth(row) <= pen.width) ?? aligned.at(-1) ?? [];
  return [
    heading.trimEnd(),
    ...result.dimensions.flatMap(({ basis }, index) => pen.beside('', rows[index] ?? '', pen.paint(basis, 'dim'))),
  ];
}

function styleOf(score: number | null): Style {
  if (score === null) return 'dim';
  if (score >= 80) return 'green';
  return score >= 60 ? 'yellow' : 'red';
}
