import type { SubjectFile } from '../../src/subject/subject.ts';
import { cellsOf } from '../text/cells.ts';
import { isFence, markdownLine } from '../text/markdown.ts';
import { type Row, span } from '../text/row.ts';
import { wrap } from '../text/wrap.ts';
import { cardRows } from './card.ts';
import { type Item, type Line, type Side } from './items.ts';
import { partnerOf } from './words.ts';

/** What one row of the screen shows of an item: a finished `row`, or a line's text from `from` up to `to`. */
export interface Piece {
  item: Item;
  part: number;
  from: number;
  to: number;
  row: Row | null;
}

/** In one column, everything stands on the new side. */
export type Pieces = Record<Side, Piece | null>;

/** Where a file's items fall on the rows of the screen. Lines are styled only when they are drawn. */
export interface Layout {
  file: SubjectFile;
  rows: Pieces[];
  isSplit: boolean;
  digits: number;
  /** Of one column, and of the text in it. */
  width: number;
  room: number;
}

interface LayoutOptions {
  width: number;
  isSplit?: boolean;
  /** How many could have raised a finding. */
  members?: number;
}

// Marked reads each line of a document at once, since its marks take no room.
const LONGEST_STYLED_DOCUMENT = 3000;
const LONGEST_ALIGNED = 100;
const MARKDOWN = /(\.(md|mdx|markdown)|^stdin)$/i;
const ASCII = /^[ -~]*$/;

export function layOut(file: SubjectFile, items: readonly Item[], options: LayoutOptions): Layout {
  const { width, isSplit = false, members = 0 } = options;
  const last = items.findLast((item) => item.kind === 'line');
  const digits = Math.max(3, String(Math.max(last?.at ?? 0, last?.old ?? 0)).length);
  const room = Math.max(8, width - gutterWidth({ file, digits }));
  const isProse = file.status === 'document' && MARKDOWN.test(file.path) && items.length <= LONGEST_STYLED_DOCUMENT;
  let isFenced = false;

  const piecesOf = (item: Item): Piece[] => {
    const finished = (rows: Row[]): Piece[] => rows.map((row, part) => ({ item, part, from: 0, to: 0, row }));
    if (item.kind === 'finding') return finished(cardRows(item.finding, members, room));
    if (item.kind === 'note') return finished(wrap([span(item.text, 'italic')], room));
    if (item.kind === 'gap') return [{ item, part: 0, from: 0, to: 0, row: null }];
    if (!isProse) return brokenLine(item, room);
    if (!isFence(item.text)) return finished(markdownLine(item.text || ' ', isFenced, room));
    isFenced = !isFenced;
    return finished([[span(item.text, 'muted')]]);
  };

  const rows: Pieces[] = [];
  const add = (old: Piece[], now: Piece[]): void => {
    for (let y = 0; y < Math.max(old.length, now.length); y++) rows.push({ old: old[y] ?? null, new: now[y] ?? null });
  };
  if (isSplit) addSideBySide(items, piecesOf, add);
  else for (const item of items) add([], piecesOf(item));
  return { file, rows, isSplit, digits, width, room };
}

/** The cursor's mark, the number and, except in a document, the sign. */
export function gutterWidth({ file, digits }: Pick<Layout, 'file' | 'digits'>): number {
  return digits + (file.status === 'document' ? 3 : 4);
}

function addSideBySide(
  items: readonly Item[],
  piecesOf: (item: Item) => Piece[],
  add: (old: Piece[], now: Piece[]) => void,
): void {
  const cards = new Map<Item | undefined, Item[]>();
  const addCards = (side: Side, line: Item | undefined): void => {
    const pieces = cards.get(line)?.flatMap(piecesOf);
    if (pieces) add(side === 'old' ? pieces : [], side === 'new' ? pieces : []);
  };
  let [edit, line]: [Line['edit'], Item | undefined] = [null, undefined];
  const addEdit = (): void => {
    for (const [before, after] of edit ? pairsOf(edit) : []) {
      add(before ? piecesOf(before) : [], after ? piecesOf(after) : []);
      addCards('old', before);
      addCards('new', after);
    }
    edit = null;
  };
  for (const item of items) {
    if (item.kind === 'line' && item.edit) {
      if (item.edit !== edit) addEdit();
      [edit, line] = [item.edit, item];
    } else if (item.kind === 'finding' && edit) cards.set(line, [...(cards.get(line) ?? []), item]);
    else {
      addEdit();
      const pieces = piecesOf(item);
      add(item.kind === 'line' || item.kind === 'gap' ? pieces : [], pieces);
    }
  }
  addEdit();
}

/** The rows of a run of changed lines, with each line across from the one that it became. */
function pairsOf(edit: NonNullable<Line['edit']>): [Line | undefined, Line | undefined][] {
  const pairs: [Line | undefined, Line | undefined][] = [];
  let [old, now] = [0, 0];
  const pairUpTo = (oldEnd: number, newEnd: number): void => {
    while (old < oldEnd || now < newEnd)
      pairs.push([old < oldEnd ? edit.old[old++] : undefined, now < newEnd ? edit.new[now++] : undefined]);
  };
  for (const line of edit.old.length <= LONGEST_ALIGNED ? edit.old : []) {
    const partner = partnerOf(line);
    if (partner && partner.index >= now) pairUpTo(line.index, partner.index);
  }
  pairUpTo(edit.old.length, edit.new.length);
  return pairs;
}

/** Breaks after a space where one is near the edge. Unlike `wrap`, it drops nothing and needs no styled text. */
function brokenLine(item: Line, room: number): Piece[] {
  const { text } = item;
  if (text.length * 2 <= room) return [{ item, part: 0, from: 0, to: text.length, row: null }];
  const isAscii = ASCII.test(text);
  const pieces: Piece[] = [];
  let from = 0;
  do {
    const cells = from === 0 ? room : room - hangOf(text, room);
    let to = isAscii ? Math.min(text.length, from + cells) : endOfRow(text, from, cells);
    const space = to < text.length ? text.slice(from, to).lastIndexOf(' ') : -1;
    if (space > (to - from) * 0.6) to = from + space + 1;
    pieces.push({ item, part: pieces.length, from, to, row: null });
    from = to;
  } while (from < text.length);
  return pieces;
}

/** How far in the further rows of a line begin, so that they keep its indentation. */
export function hangOf(text: string, room: number): number {
  return Math.min(Math.max(0, text.search(/\S/)), Math.floor(room / 3));
}

const cellsByCode = new Map<number, number>();

function endOfRow(text: string, from: number, room: number): number {
  let [to, used] = [from, 0];
  while (to < text.length) {
    const code = text.codePointAt(to) as number;
    if (!cellsByCode.has(code)) cellsByCode.set(code, cellsOf(String.fromCodePoint(code)));
    used += cellsByCode.get(code) as number;
    if (used > room) break;
    to += code > 0xffff ? 2 : 1;
  }
  return to;
}
