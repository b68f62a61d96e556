import { Lexer, type MarkedToken } from 'marked';
import { type MarkdownLine, readMarkdown } from '../../src/common/markdown.ts';
import type { Table } from '../../src/common/table.ts';
import { asList, COLUMN_GAP, fitColumns, headingRule, readWithTables } from '../../src/common/table.ts';
import { plain } from '../../src/common/text.ts';
import { beside } from './layout.ts';
import type { Tone } from './paint.ts';
import { gap, type Row, span, widthOf } from './row.ts';
import { wrap } from './wrap.ts';

const DEEPEST_INDENT = 12;
const MARKS = /[*_`~[\\]/;
// Marked's time grows faster than the text on a line full of unclosed marks.
const LONGEST_STYLED = 4000;

/** Markdown as rows, indented by `indent` cells. */
export function markdownRows(text: string, width: number, indent = 0, ...tones: Tone[]): Row[] {
  const lines = text.trim() === '' ? [] : readWithTables(text.trim().split('\n').map(plain).join('\n'));
  const room = width - indent;
  return lines
    .flatMap((line) => (line.kind === 'table' ? tableRows(line, room, tones) : rowsOf(line, room, tones)))
    .map((row) => [gap(indent), ...row]);
}

export function isFence(line: string): boolean {
  return readMarkdown(line)[0]?.kind === 'fence';
}

/** A line of a stream is styled alone, so that a finished line never needs reading again. */
export function markdownLine(source: string, fenced: boolean, width: number, tones: Tone[] = []): Row[] {
  return readMarkdown(plain(source)).flatMap((line) => rowsOf(fenced ? { ...line, kind: 'code' } : line, width, tones));
}

function rowsOf({ kind, raw, text, marker, indent }: MarkdownLine, width: number, tones: Tone[]): Row[] {
  const bar = [span('│ ', 'muted')];
  if (kind === 'fence') return [];
  if (kind === 'code') return wrap([span(raw.trimEnd(), 'accent')], width, bar, bar);
  if (kind === 'rule') return [[span('─'.repeat(Math.max(0, width)), 'muted')]];
  if (kind === 'heading') return wrap(inline(text, ...tones, 'bold'), width);
  if (kind === 'quote') return wrap(inline(text, ...tones, 'italic'), width, bar, bar);
  if (kind !== 'item' || indent > DEEPEST_INDENT) return wrap(inline(raw.trimEnd(), ...tones), width);
  const bullet = `${' '.repeat(indent)}${/\d/.test(marker) ? marker : '•'} `;
  return wrap(inline(text, ...tones), width, [span(bullet, 'muted')]);
}

function tableRows(table: Table, width: number, tones: Tone[]): Row[] {
  const cells = table.rows.map((row, y) =>
    row.map((cell) => (y === 0 ? inline(cell, ...tones, 'bold') : inline(cell, ...tones))),
  );
  const widths = fitColumns(
    cells.map((row) => row.map(widthOf)),
    width,
  );
  if (!widths) return readMarkdown(asList(table)).flatMap((line) => rowsOf(line, width, tones));
  const [heading = [], ...body] = cells.map((row) => {
    const columns = widths.map((room, x) => {
      const rows = wrap(row[x] ?? [], room);
      return { width: room, rows: table.flushRight[x] ? rows.map((one) => [gap(room - widthOf(one)), ...one]) : rows };
    });
    return beside(columns, [span(COLUMN_GAP, 'muted')]);
  });
  const rule = [span(headingRule(widths), 'muted')];
  const between = body.some(({ length }) => length > 1) ? [rule] : [];
  return [...heading, ...body.flatMap((rows, y) => [...(y === 0 ? [rule] : between), ...rows])];
}

/** One line's emphasis, code and links. */
export function inline(text: string, ...tones: Tone[]): Row {
  if (!MARKS.test(text) || text.length > LONGEST_STYLED) return [span(text, ...tones)];
  return spansOf(Lexer.lexInline(plain(text)) as MarkedToken[], tones);
}

function spansOf(tokens: MarkedToken[], tones: Tone[]): Row {
  return tokens.flatMap((token): Row => {
    switch (token.type) {
      case 'strong':
        return spansOf(token.tokens as MarkedToken[], [...tones, 'bold']);
      case 'em':
        return spansOf(token.tokens as MarkedToken[], [...tones, 'italic']);
      case 'codespan':
        return [span(token.text, ...tones, 'accent')];
      case 'escape':
        return [span(token.text, ...tones)];
      case 'link':
        return token.raw.startsWith('[')
          ? [span(token.text, ...tones), span(` (${token.href})`, 'muted')]
          : [span(token.raw, ...tones)];
      default:
        return [span(token.raw, ...tones)];
    }
  });
}
