import type { Tone } from './paint.ts';
import { clip, fit, gap, type Row, type Rows, span, widthOf } from './row.ts';

/** Blocks of rows side by side, each in its own width. */
export function beside(columns: readonly { rows: readonly Row[]; width: number }[], between: Row = []): Row[] {
  const height = Math.max(...columns.map(({ rows }) => rows.length));
  return Array.from({ length: height }, (_, y) =>
    columns.flatMap(({ rows, width }, x) => [...(x > 0 ? between : []), ...fit(rows[y] ?? [], width)]),
  );
}

/** Exactly `height` rows. */
export function filled(rows: readonly Row[], height: number): Row[] {
  return Array.from({ length: Math.max(0, height) }, (_, y) => rows[y] ?? []);
}

export function indented(rows: readonly Row[], cells: number): Row[] {
  return rows.map((row) => [gap(cells), ...row]);
}

/** The blocks that are not empty, with a blank row between them. */
export function paragraphs(blocks: readonly (readonly Row[])[]): Row[] {
  return blocks.filter((rows) => rows.length > 0).flatMap((rows, index) => (index > 0 ? [[], ...rows] : rows));
}

/** One after another, without copying any. */
export function chained(parts: readonly Rows[]): Rows {
  return {
    length: parts.reduce((sum, { length }) => sum + length, 0),
    slice(from, to) {
      let start = 0;
      return parts.flatMap((part) => {
        const rows = part.slice(Math.max(0, from - start), Math.max(0, to - start));
        start += part.length;
        return rows;
      });
    },
  };
}

/** Splits `total` cells by weight, to the last cell. */
export function shares(total: number, weights: readonly number[]): number[] {
  const sum = weights.reduce((a, b) => a + b, 0);
  let before = 0;
  return weights.map((weight) => {
    const start = Math.round((total * before) / sum);
    before += weight;
    return Math.round((total * before) / sum) - start;
  });
}

/** A titled line between two parts of a pane. */
export function rule(title: Row, width: number): Row {
  const head = title.length > 0 ? [...clip(title, width - 1), gap(1)] : [];
  return [...head, span('─'.repeat(Math.max(0, width - widthOf(head))), 'muted')];
}

export function bar(share: number, width: number, tone: Tone): Row {
  const full = Math.round(Math.min(1, Math.max(0, share)) * width);
  return [span('━'.repeat(full), tone), span('─'.repeat(width - full), 'muted')];
}
