import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import { type Look, type Paint, painter } from './paint.ts';
import { blocksOf, type ProseSpan } from './prose.ts';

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
