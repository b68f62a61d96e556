import { Lexer, Tokenizer } from 'marked';
import { type MarkdownLine, readMarkdown } from './markdown.ts';

/** A Markdown table. Each row has a cell for every column, as inline Markdown, and the first row is the heading. */
export interface Table {
  kind: 'table';
  rows: string[][];
  /** For each column. */
  flushRight: boolean[];
}

/** What stands between two columns, and where that crosses the rule under the heading. */
export const COLUMN_GAP = ' │ ';
const CROSSING = '─┼─';
const NARROWEST_COLUMN = 8;
// Short rows are filled up, so a long heading alone could ask for millions of cells.
const MOST_COLUMNS = 20;

/** The lines of a model's Markdown, with each table in the place of its lines. */
export function readWithTables(markdown: string): (MarkdownLine | Table)[] {
  const lines = readMarkdown(markdown);
  const blocks: (MarkdownLine | Table)[] = [];
  let next = 0;
  for (const [index, line] of lines.entries()) {
    if (index < next) continue;
    const table = tableAt(lines, index);
    blocks.push(table ?? line);
    next = index + (table ? table.rows.length + 1 : 1);
  }
  return blocks;
}

/** The columns' widths within `width`, the widest giving way first. Null where they would be too narrow to read. */
export function fitColumns(cells: readonly number[][], width: number): number[] | null {
  const natural = (cells[0] ?? []).map((_, column) => cells.reduce((most, row) => Math.max(most, row[column] ?? 0), 1));
  const room = width - (natural.length - 1) * COLUMN_GAP.length;
  for (let most = Math.max(room, NARROWEST_COLUMN); most >= NARROWEST_COLUMN; most--) {
    const widths = natural.map((one) => Math.min(one, most));
    if (widths.reduce((sum, one) => sum + one, 0) <= room) return widths;
  }
  return null;
}

export function headingRule(widths: readonly number[]): string {
  return widths.map((width) => '─'.repeat(width)).join(CROSSING);
}

/** A table with no room for its columns, as a Markdown list with an item for each row. */
export function asList({ rows: [heading = [], ...body] }: Table): string {
  const itemOf = (cell: string, column: number): string =>
    `${column > 0 ? '  ' : ''}- ${heading[column] ? `${heading[column]}: ` : ''}${cell || '–'}`;
  return (body.length > 0 ? body.flatMap((row) => row.map(itemOf)) : heading.map((cell) => `- ${cell}`)).join('\n');
}

function tableAt(lines: readonly MarkdownLine[], start: number): Table | null {
  const isRow = (line?: MarkdownLine): boolean => line?.kind === 'text' && line.text.includes('|');
  if (!isRow(lines[start]) || !isRow(lines[start + 1]) || /[^\s|:-]/.test(lines[start + 1]?.text ?? '')) return null;
  const tokenizer = new Tokenizer();
  tokenizer.lexer = new Lexer({ gfm: true, tokenizer });
  const read = (end: number): ReturnType<Tokenizer['table']> =>
    tokenizer.table(
      lines
        .slice(start, end)
        .map(({ text }) => text)
        .join('\n'),
    );
  let end = start + 2;
  if ((read(end)?.header.length ?? Number.POSITIVE_INFINITY) > MOST_COLUMNS) return null;
  while (isRow(lines[end])) end++;
  const token = read(end);
  if (!token) return null;
  return {
    kind: 'table',
    rows: [token.header, ...token.rows].map((row) => row.map(({ text }) => text.replace(/<br ?\/?>/gi, ' '))),
    flushRight: token.align.map((side) => side === 'right'),
  };
}
