import { plain } from '../../src/common/text.ts';
import { cellsOf, isNarrow } from './cells.ts';
import type { Tone } from './paint.ts';

export interface Span {
  text: string;
  tones: readonly Tone[];
  /** In terminal cells. */
  width: number;
}

/** One line of the screen. */
export type Row = readonly Span[];

/** Rows that need not all exist: only the slice on screen is ever asked for. An array is one. */
export interface Rows {
  readonly length: number;
  slice(from: number, to: number): Row[];
}

export interface Size {
  width: number;
  height: number;
}

// Terminals disagree on how wide these make an emoji, which would bend every border to its right.
const EMOJI_MODIFIERS = /\ufe0f|\p{Emoji_Modifier}|\u200d(?=\p{Extended_Pictographic})/gu;
// Ink gives each of these a cell, and a terminal none.
const NO_WIDTH = /[\u200b\u200e\u200f\u2060\ufeff]/g;
const segmenter = new Intl.Segmenter();

/** The only way for text to reach the screen, so nothing untrusted can carry a control code there. */
export function span(text: string, ...tones: Tone[]): Span {
  if (isNarrow(text)) return { text, tones, width: text.length };
  const safe = shownText(text);
  return { text: safe, tones, width: cellsOf(safe) };
}

/** The text of a span, without the cost of measuring it. */
export function shownText(text: string): string {
  return isNarrow(text) ? text : plain(text).replaceAll('\n', ' ').replace(EMOJI_MODIFIERS, '').replace(NO_WIDTH, '');
}

export function gap(width: number): Span {
  return span(' '.repeat(Math.max(0, width)));
}

export function graphemesOf(text: string): string[] {
  return isNarrow(text) ? text.split('') : Array.from(segmenter.segment(text), ({ segment }) => segment);
}

export function widthOf(row: Row): number {
  return row.reduce((sum, { width }) => sum + width, 0);
}

/** The cells from `from` up to `to`. Half of a wide character becomes a space. */
export function cut(row: Row, from: number, to: number): Row {
  const kept: Span[] = [];
  let at = 0;
  for (const part of row) {
    if (at >= to) break;
    if (at >= from && at + part.width <= to) kept.push(part);
    else if (at + part.width > from) kept.push(cutSpan(part, Math.max(0, from - at), to - at));
    at += part.width;
  }
  return kept;
}

/** At most `width` cells, with an ellipsis where something was left off. */
export function clip(row: Row, width: number): Row {
  if (widthOf(row) <= width) return row;
  if (width < 1) return [];
  const kept = cut(row, 0, width - 1);
  return [...kept, span('…', ...(kept.at(-1)?.tones ?? []))];
}

/** Like `clip`, but keeps the end, as of a path. */
export function clipStart(row: Row, width: number): Row {
  const length = widthOf(row);
  return length <= width ? row : [span('…', ...(row[0]?.tones ?? [])), ...cut(row, length - width + 1, length)];
}

/** Exactly `width` cells. */
export function fit(row: Row, width: number): Row {
  const spare = width - widthOf(row);
  return spare > 0 ? [...row, gap(spare)] : clip(row, width);
}

/** `left` and `right` at the two ends. The left one gives way. */
export function spread(left: Row, right: Row, width: number): Row {
  const end = clip(right, width);
  return end.length === 0 ? fit(left, width) : [...fit(left, Math.max(0, width - widthOf(end) - 1)), gap(1), ...end];
}

/** The first wording that fits, or else the last. */
export function firstFit(wordings: readonly Row[], width: number): Row {
  return wordings.find((row) => widthOf(row) <= width) ?? clip(wordings.at(-1) ?? [], width);
}

/** The parts that are not empty, with `separator` between them. */
export function joined(parts: readonly Row[], separator: Span = span(' · ', 'muted')): Row {
  return parts.filter((part) => widthOf(part) > 0).flatMap((part, index) => (index > 0 ? [separator, ...part] : part));
}

/** The same text in other tones. */
export function toned(row: Row, ...tones: Tone[]): Row {
  return row.map((part) => ({ ...part, tones }));
}

function cutSpan({ text, tones, width }: Span, from: number, to: number): Span {
  let kept = '';
  let at = 0;
  for (const grapheme of graphemesOf(text.slice(0, to * 8))) {
    const end = at + cellsOf(grapheme);
    if (at >= from && end <= to) kept += grapheme;
    else if (end > from) kept += ' '.repeat(Math.min(end, to) - Math.max(at, from));
    at = end;
    if (at >= to) break;
  }
  const size = Math.min(width, to) - from;
  return { text: kept + ' '.repeat(Math.max(0, size - cellsOf(kept))), tones, width: size };
}
