import stringWidth from 'fast-string-width';
import { wrapAnsi } from 'fast-wrap-ansi';
import type { Table } from '../common/table.ts';
import { asList, COLUMN_GAP, fitColumns, headingRule } from '../common/table.ts';
import { padded } from './columns.ts';
import { type Look, type Paint, painter } from './paint.ts';
import { blocksOf, type ProseSpan, spansOf } from './prose.ts';

const USUAL_WIDTH = 100;
const NARROWEST = 30;
const WIDEST = 120;

/** Lays text out for a terminal. Each method gives rows that fit the width. */
export class Pen {
  readonly width: number;
  readonly color: boolean;
  readonly paint: Paint;

  constructor(look: Look) {
    this.width = Math.max(NARROWEST, Math.min(WIDEST, look.width ?? USUAL_WIDTH));
    this.color = look.color ?? false;
    this.paint = painter(look);
  }

  /** `text` as one paragraph, hanging from `lead`. */
  line(lead: string, text: string): string[] {
    return this.#hang(lead, text.replace(/\s*\n\s*/g, ' '), {});
  }

  /** A line of code, with its spacing kept. */
  code(lead: string, text: string): string[] {
    return this.#hang(lead, text, { trim: false });
  }

  /** A model's Markdown. */
  prose(lead: string, markdown: string): string[] {
    const indent = this.indentOf(lead);
    return blocksOf(markdown).flatMap((block, index) => {
      const start = index === 0 ? lead : indent;
      if (block.kind === 'gap') return [''];
      if (block.kind === 'table') return this.#table(start, block);
      if (block.kind === 'text') return this.line(start + block.marker.replace('-', '•'), this.#styled(block.spans));
      return block.lines.flatMap((line, row) => this.code(`${row === 0 ? start : indent}  `, this.paint(line, 'cyan')));
    });
  }

  /** `note` to the right of `row` where there is room for it, and otherwise below. */
  beside(lead: string, row: string, note: string): string[] {
    const start = `${lead}${row}  `;
    const room = this.width - stringWidth(start);
    if (room >= Math.min(NARROWEST, stringWidth(note))) return this.line(start, note);
    return [...this.code(lead, row), ...(note ? this.line('    ', note) : [])];
  }

  indentOf(lead: string): string {
    return ' '.repeat(stringWidth(lead));
  }

  heading(title: string, note = ''): string[] {
    return this.beside('', this.paint(title, 'bold'), this.paint(note, 'dim'));
  }

  #table(lead: string, table: Table): string[] {
    const cells = table.rows.map((row) => row.map((cell) => this.#styled(spansOf(cell))));
    const widths = fitColumns(
      cells.map((row) => row.map((cell) => stringWidth(cell))),
      this.width - stringWidth(lead),
    );
    if (!widths) return this.prose(lead, asList(table));
    const [heading = [], ...body] = cells.map((row) => {
      const wrapped = widths.map((width, column) => wrapAnsi(row[column] ?? '', width, { hard: true }).split('\n'));
      return Array.from({ length: Math.max(...wrapped.map(({ length }) => length)) }, (_, y) =>
        widths
          .map((width, column) => padded(wrapped[column]?.[y] ?? '', width, table.flushRight[column] ?? false))
          .join(this.paint(COLUMN_GAP, 'dim')),
      );
    });
    const rule = this.paint(headingRule(widths), 'dim');
    // Once a row takes several lines, only a rule shows where the next begins.
    const between = body.some(({ length }) => length > 1) ? [rule] : [];
    const rows = [
      ...heading.map((line) => this.paint(line, 'bold')),
      ...body.flatMap((lines, index) => [...(index === 0 ? [rule] : between), ...lines]),
    ];
    return rows.map((row, index) => ((index === 0 ? lead : this.indentOf(lead)) + row).trimEnd());
  }

  #styled(spans: ProseSpan[]): string {
    return spans
      .map(({ text, style }) => {
        if (style === 'code') return this.paint(`\`${text}\``, 'cyan');
        return style === 'bold' ? this.paint(text, 'bold') : text;
      })
      .join('');
  }

  #hang(lead: string, text: string, options: { trim?: boolean }): string[] {
    const indent = stringWidth(lead);
    const room = Math.max(8, this.width - indent);
    const rows = stringWidth(text) <= room ? [text] : wrapAnsi(text, room, { hard: true, ...options }).split('\n');
    return rows.map((row, index) => ((index === 0 ? lead : ' '.repeat(indent)) + row).trimEnd());
  }
}
