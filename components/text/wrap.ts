import { cellsOf } from './cells.ts';
import { gap, graphemesOf, type Row, type Span, widthOf } from './row.ts';

const CJK = '\\u2e80-\\u9fff\\uf900-\\ufaff\\uff00-\\uffef';
// A line may break after a space and around a CJK character, but not before closing punctuation.
const PIECES = new RegExp(` +|[${CJK}][、。，）」！？：]*|[^ ${CJK}]+`, 'g');
const BREAKS = new RegExp(`^[ ${CJK}]`);

/** Breaks a row between words. `lead` opens the first row, and `hang` every other. */
export function wrap(row: Row, width: number, lead: Row = [], hang: Row = [gap(widthOf(lead))]): Row[] {
  const room = Math.max(2, width - widthOf(lead));
  if (widthOf(row) <= room) return [[...lead, ...row]];
  const rows: Span[][] = [];
  let line: Span[] = [];
  let used = 0;
  const breakLine = (): void => {
    rows.push(line);
    line = [];
    used = 0;
  };
  for (const word of wordsOf(row).flatMap((whole) => (widthOf(whole) > room ? lettersOf(whole) : [whole]))) {
    const size = widthOf(word);
    const blank = word[0]?.text.startsWith(' ');
    if (used + size > room && used > 0) breakLine();
    if (blank && used === 0 && rows.length > 0) continue;
    for (const piece of word) append(line, piece);
    used += size;
  }
  if (used > 0) breakLine();
  return rows.map((spans, index) => [...(index === 0 ? lead : hang), ...spans]);
}

/** A word can run through several spans, as a comma follows code. */
function wordsOf(row: Row): Span[][] {
  const words: Span[][] = [];
  let open: Span[] | null = null;
  for (const { text, tones } of row) {
    for (const piece of text.match(PIECES) ?? []) {
      const part = { text: piece, tones, width: cellsOf(piece) };
      if (BREAKS.test(piece)) {
        words.push([part]);
        open = null;
      } else if (open) {
        open.push(part);
      } else {
        open = [part];
        words.push(open);
      }
    }
  }
  return words;
}

function lettersOf(word: Row): Span[][] {
  return word.flatMap(({ text, tones }) => graphemesOf(text).map((one) => [{ text: one, tones, width: cellsOf(one) }]));
}

function append(line: Span[], piece: Span): void {
  const last = line.at(-1);
  if (last?.tones === piece.tones) {
    line[line.length - 1] = { text: last.text + piece.text, tones: last.tones, width: last.width + piece.width };
  } else {
    line.push(piece);
  }
}
