import stringWidth from 'fast-string-width';

/** Rows of cells as lines with even columns. The columns that `right` names are set flush right. */
export function alignColumns(rows: readonly string[][], right: (column: number) => boolean = () => false): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, stringWidth(cell));
  }
  return rows.map((row) => row.map((cell, column) => padded(cell, widths[column] ?? 0, right(column))).join('  '));
}

export function padded(cell: string, width: number, isFlushRight: boolean): string {
  const fill = ' '.repeat(Math.max(0, width - stringWidth(cell)));
  return isFlushRight ? fill + cell : cell + fill;
}
