import stringWidth from 'string-width';

/** Rows of cells as lines with even columns. The columns that `right` names are set flush right. */
export function alignColumns(rows: readonly string[][], right: (column: number) => boolean = () => false): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, stringWidth(cell));
  }
  const pad = (cell: string, column: number): string => {
    const fill = ' '.repeat((widths[column] ?? 0) - stringWidth(cell));
    return right(column) ? fill + cell : cell + fill;
  };
  return rows.map((row) => row.map(pad).join('  '));
}
