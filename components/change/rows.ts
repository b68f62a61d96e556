import { count } from '../../src/common/text.ts';
import type { Finding } from '../../src/findings/finding.ts';
import type { SubjectFile } from '../../src/subject/subject.ts';
import { type Highlighter, unhighlighted } from '../text/highlight.ts';
import { chained, rule } from '../text/layout.ts';
import { memo } from '../text/memo.ts';
import type { Tone } from '../text/paint.ts';
import { gap, type Row, type Rows, span } from '../text/row.ts';
import { countsRow } from './file-row.ts';
import { type Item, isCited, itemsOf, type Line, NO_FINDINGS, numberOn, type Side, sideOf } from './items.ts';
import { gutterWidth, hangOf, type Layout, layOut, type Piece } from './layout.ts';
import { changedWords, type Stretch } from './words.ts';

/** What is drawn over a diff. */
export interface Emphasis {
  highlight: Highlighter;
  findings?: readonly Finding[];
  search?: RegExp | null;
  cursor?: Piece;
  isSelected?: (item: Item) => boolean;
}

const SIGN_TONES = { '+': 'good', '-': 'bad', ' ': 'muted' } as const;
// A line is highlighted alone, so the inside of a block comment is known only by its star.
const IN_COMMENT = /^\s+\*(\s|\/|$)/;

/** Diffs in one column, each under its file's name, for a pane or dialog. Only the rows that are asked for are styled. */
export function diffRows(files: readonly SubjectFile[], width: number, highlight: Highlighter = unhighlighted): Rows {
  return chained(
    files.flatMap((file, index) => [
      [...(index > 0 ? [[]] : []), rule([span(`${file.path} `, 'bold'), ...countsRow(file)], width)],
      columnRows(plainLayout(file, width), 'new', { highlight }),
    ]),
  );
}

const plainLayout = memo((file: SubjectFile, width: number) =>
  layOut(file, itemsOf(file, NO_FINDINGS, null), { width }),
);

export function columnRows(layout: Layout, side: Side, emphasis: Emphasis): Rows {
  return {
    length: layout.rows.length,
    slice: (from, to) =>
      layout.rows.slice(from, to).map(({ [side]: piece }) => (piece ? pieceRow(piece, side, layout, emphasis) : [])),
  };
}

function pieceRow(piece: Piece, side: Side, layout: Layout, emphasis: Emphasis): Row {
  const { item, part } = piece;
  const { file, digits, isSplit } = layout;
  const { highlight, findings = [], search, cursor, isSelected } = emphasis;
  const isChosen = piece === cursor || (isSelected?.(item) ?? false);
  const number = item.kind === 'line' && part === 0 ? numberOn(item, isSplit ? side : sideOf(item)) : '';
  const label = `${piece === cursor ? '>' : ' '}${String(number).padStart(digits)} `;
  const gutter = (...tones: Tone[]): Row => [span(label, ...(isChosen ? (['selected', 'bold'] as const) : tones))];
  const margin = gap(gutterWidth(layout) - label.length);
  if (item.kind === 'gap') {
    const heading = item.heading && (side === 'new' ? `  ${item.heading.slice(0, layout.width)}` : '');
    return [...gutter(), span(`@@ ${count(item.hidden, 'line')}`, 'accent', 'muted'), span(heading, 'muted', 'italic')];
  }
  if (item.kind !== 'line') return [...gutter(), margin, ...(piece.row ?? [])];

  const isDocument = file.status === 'document';
  const tone = isDocument ? 'muted' : SIGN_TONES[item.mark];
  // A match may run on from one row into the next.
  const reach = Math.min(piece.from, search?.source.length ?? 0);
  const whole =
    piece.row ??
    within(styledLine(item, file.path, highlight), piece.from - reach, piece.to + (search?.source.length ?? 0));
  const found = search ? marked(whole, matchesIn(whole, search), 'warn', 'inverse') : whole;
  return [
    ...(findings.some((finding) => isCited(item, finding, file)) ? gutter('warn', 'bold') : gutter(tone)),
    isDocument || item.mark === ' ' ? margin : span(`${item.mark} `, tone, part === 0 ? 'bold' : 'muted'),
    ...(piece.row
      ? found
      : [gap(part > 0 ? hangOf(item.text, layout.room) : 0), ...within(found, reach, reach + piece.to - piece.from)]),
  ];
}

const styledLine = memo((line: Line, path: string, highlight: Highlighter): Row => {
  const { text, mark } = line;
  if (mark === '-') return marked([span(text, 'bad')], changedWords(line), 'bad', 'inverse');
  const code = IN_COMMENT.test(text) && !/\.(md|txt|rst)$/i.test(path) ? [span(text, 'muted')] : highlight(text, path);
  return mark === '+' ? marked(code, changedWords(line), 'good', 'inverse') : code;
});

function matchesIn(row: Row, search: RegExp): Stretch[] {
  const found = row
    .map(({ text }) => text)
    .join('')
    .matchAll(new RegExp(search, `${search.flags}g`));
  return Array.from(found, ({ index, 0: text }) => [index, index + text.length]);
}

function marked(row: Row, stretches: readonly Stretch[], ...tones: Tone[]): Row {
  const before = (index: number): number => stretches[index - 1]?.[1] ?? 0;
  return [
    ...stretches.flatMap(([from, to], index) => [
      ...within(row, before(index), from),
      ...within(row, from, to).map((part) => ({ ...part, tones })),
    ]),
    ...within(row, before(stretches.length), Infinity),
  ];
}

/** By characters, where `cut` goes by cells. */
function within(row: Row, from: number, to: number): Row {
  let end = 0;
  return row.flatMap((part) => {
    const start = end;
    end += part.text.length;
    if (end <= from || start >= to) return [];
    return start >= from && end <= to
      ? part
      : span(part.text.slice(Math.max(0, from - start), to - start), ...part.tones);
  });
}
