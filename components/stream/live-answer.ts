import remend from 'remend';
import { findingsIn } from '../../src/engine/answers/find-findings.ts';
import type { Rename } from '../../src/engine/member-names.ts';
import { withRealNames } from '../../src/engine/member-names.ts';
import { chained } from '../text/layout.ts';
import { isFence, markdownLine, markdownRows } from '../text/markdown.ts';
import type { Tone } from '../text/paint.ts';
import { type Row, type Rows, span, widthOf } from '../text/row.ts';
import { AnswerReader, type Piece } from './answer-reader.ts';
import { itemRows, scoresRows } from './item-rows.ts';

type BlockRenderer = (width: number) => Row[];

// A line without end is closed at about this length, so that the open line stays cheap to draw.
const LONGEST_LINE = 1500;
// A table is laid out anew for each frame until it ends, so a longer one is closed here.
const LONGEST_TABLE = 40;
const CARET = span('▌', 'accent');

/** An answer as it streams. Finished lines and items are laid out once; a frame draws only the open line. */
export class LiveAnswer {
  /** The top-level key that is being written. */
  key: string | null = null;
  readonly #rename: Rename;
  readonly #reader = new AnswerReader();
  readonly #blocks: BlockRenderer[] = [];
  readonly #scores: unknown[] = [];
  #line = '';
  /** The finished lines of a table whose columns may still grow. */
  #table: string[] = [];
  #tones: Tone[] = [];
  #fenced = false;
  #laid = { width: 0, blocks: 0, rows: [] as Row[] };

  constructor(rename: Rename = (text) => text) {
    this.#rename = rename;
  }

  push(text: string): void {
    for (const piece of this.#reader.read(text)) this.#take(piece);
  }

  rows(width: number): Rows {
    if (this.#laid.width !== width) this.#laid = { width, blocks: 0, rows: [] };
    const { rows } = this.#laid;
    for (const block of this.#blocks.slice(this.#laid.blocks)) {
      for (const row of block(width)) if (widthOf(row) > 0 || widthOf(rows.at(-1) ?? []) > 0) rows.push(row);
    }
    this.#laid.blocks = this.#blocks.length;
    return chained([rows, markdownRows(this.#table.join('\n'), width, 0, ...this.#tones), this.#tail(width)]);
  }

  #tail(width: number): Row[] {
    const scores = scoresRows(this.#scores, width);
    const spacer = widthOf(this.#laid.rows.at(-1) ?? []) > 0 ? [[]] : [];
    // Half of a surrogate pair, or of a fence, would flash up as something else.
    const line = /^`+\w*$/.test(this.#line) ? '' : this.#line.replace(/[\ud800-\udbff]$/, '');
    if (line === '') return [...(scores.length > 0 ? [...spacer, ...scores] : []), [CARET]];
    const closed = this.#fenced ? line : remend(this.#rename(line), { linkMode: 'text-only' });
    const rows = markdownLine(closed, this.#fenced, width, this.#tones);
    const last = rows.pop() ?? [];
    return widthOf(last) < width ? [...rows, [...last, CARET]] : [...rows, last];
  }

  #take(piece: Piece): void {
    if (piece.type === 'key') {
      this.key = piece.key;
      if (this.#line !== '') this.#endLine(this.#line);
      this.#endTable();
      if (piece.key === 'summary') this.#blocks.push(() => [[]]);
      this.#line = '';
      this.#fenced = false;
    } else if (piece.type === 'restart') {
      this.key = null;
      this.#blocks.length = this.#scores.length = this.#table.length = 0;
      this.#line = '';
      this.#fenced = false;
      this.#laid = { width: 0, blocks: 0, rows: [] };
    } else if (piece.type !== 'item') {
      this.#tones = piece.type === 'prose' ? ['muted'] : [];
      this.#write(piece.text);
    } else {
      this.#takeItem(piece.key, piece.value);
    }
  }

  #takeItem(key: string, item: unknown): void {
    if (key === 'scores') this.#scores.push(item);
    else if (key !== 'findings')
      this.#blocks.push((width) => [[], ...itemRows(key, withRealNames(item, this.#rename), width)]);
    for (const finding of findingsIn({ [key]: [item] })) {
      this.#blocks.push((width) => [[], ...itemRows('findings', finding, width)]);
    }
  }

  #write(text: string): void {
    const lines = (this.#line + text).split('\n');
    this.#line = lines.pop() ?? '';
    for (const line of lines) this.#endLine(line);
    while (this.#line.length > LONGEST_LINE) {
      const start = this.#line.slice(0, LONGEST_LINE);
      const end = start.lastIndexOf('. ') + 1 || start.lastIndexOf(' ') + 1 || LONGEST_LINE;
      this.#endLine(start.slice(0, end));
      this.#line = this.#line.slice(end).trimStart();
    }
  }

  #endLine(line: string): void {
    const [fenced, tones] = [this.#fenced, this.#tones];
    const isRow = !fenced && line.trimStart().startsWith('|');
    if (!isRow || this.#table.length >= LONGEST_TABLE) this.#endTable();
    if (isRow) this.#table.push(this.#rename(line));
    else if (isFence(line)) this.#fenced = !fenced;
    else this.#blocks.push((width) => markdownLine(this.#rename(line), fenced, width, tones));
  }

  #endTable(): void {
    const [text, tones] = [this.#table.join('\n'), this.#tones];
    if (text !== '') this.#blocks.push((width) => markdownRows(text, width, 0, ...tones));
    this.#table = [];
  }
}
