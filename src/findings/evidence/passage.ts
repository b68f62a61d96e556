import type { Hunk } from '../../subject/subject.ts';
import type { ExcerptLine } from '../finding.ts';
import { type Reading, squash, straighten } from './quote.ts';

export interface PassageRow extends Omit<ExcerptLine, 'cited'> {
  inHunk: boolean;
  spaces?: Set<number>;
}

/** Consecutive lines in which a quote can stand. */
export interface Passage {
  rows: PassageRow[];
  /** The rows squashed and joined, and where each begins in that. */
  text: string;
  starts: number[];
  /** What git says that a hunk stands in; empty for a whole file. */
  heading: string;
}

export interface Match {
  passage: Passage;
  /** The indexes of the quoted rows, ascending. */
  cited: number[];
}

export interface LineRange {
  side: 'old' | 'new';
  line: number;
  endLine: number;
}

/** Parts further apart than this are two places, not one quote. */
const MAX_ELIDED_LINES = 200;

/** A file as a seat may quote it: the reviewed text, then each hunk with removals, as it was and as the diff shows it. */
export function passagesOf(hunks: readonly Hunk[], text: string | null): Passage[] {
  const diffs = hunks.map((hunk) => ({ rows: rowsOf(hunk), heading: hunk.heading }));
  const without = (mark: PassageRow['mark'], rows: PassageRow[]): PassageRow[] =>
    rows.filter((row) => row.mark !== mark);
  const kept = diffs.map(({ rows, heading }) => ({ rows: without('-', rows), heading }));
  const removals = diffs.filter(({ rows }) => rows.some(({ mark }) => mark === '-'));
  const inHunks = kept.flatMap(({ rows }) => rows);
  return [
    ...(text === null ? kept : [{ rows: wholeFile(text, inHunks), heading: '' }]),
    ...removals.flatMap((diff) => [{ ...diff, rows: without('+', diff.rows) }, diff]),
  ].map(toPassage);
}

/** Every place in the passage where the reading stands. */
export function findMatches(passage: Passage, { parts, whole }: Reading): Match[] {
  const { text } = passage;
  const [first = '', ...rest] = parts;
  const matches: Match[] = [];
  for (let at = text.indexOf(first); at !== -1; at = text.indexOf(first, at + 1)) {
    let end = at + first.length;
    if (whole && (splitsWord(passage, at) || splitsWord(passage, end))) continue;
    const cited = rowsBetween(passage, at, end);
    const complete = rest.every((part) => {
      const limit = passage.starts[rowAt(passage, end - 1) + MAX_ELIDED_LINES];
      const gap = text.slice(end, limit === undefined ? undefined : limit + part.length).indexOf(part);
      if (gap === -1) return false;
      cited.push(...rowsBetween(passage, end + gap, end + gap + part.length));
      end += gap + part.length;
      return true;
    });
    if (!complete) continue;
    // Of two starts that lead to the same end, the later is the one that was meant.
    if (rest.length > 0 && matches.at(-1)?.cited.at(-1) === cited.at(-1)) matches.pop();
    matches.push({ passage, cited: [...new Set(cited)] });
  }
  return matches;
}

/** The rows with these numbers, as far as the first one's passage has them. */
export function matchLines(passages: readonly Passage[], hunks: readonly Hunk[], lines: LineRange): Match | null {
  const isOld = lines.side === 'old';
  const isMeant = ({ mark, number }: PassageRow): boolean =>
    (mark === '-') === isOld && number >= lines.line && number <= lines.endLine;
  const passage = passages.find(({ rows }) => rows.some(isMeant));
  if (passage) {
    const [first, last] = [passage.rows.findIndex(isMeant), passage.rows.findLastIndex(isMeant)];
    return { passage, cited: Array.from({ length: last - first + 1 }, (_, step) => first + step) };
  }
  if (!isOld) return null;
  // None of them was removed, and rows that stay go by their new numbers.
  const line = newNumberOf(hunks, lines.line);
  return matchLines(passages, hunks, { side: 'new', line, endLine: newNumberOf(hunks, lines.endLine) });
}

function newNumberOf(hunks: readonly Hunk[], old: number): number {
  const changed = hunks.flatMap(rowsOf);
  let number = old - changed.filter((row) => row.mark === '-' && row.number < old).length;
  for (const row of changed) if (row.mark === '+' && row.number <= number) number++;
  return number;
}

function rowsOf({ oldStart, newStart, lines }: Hunk): PassageRow[] {
  let [before, after] = [oldStart, newStart];
  return lines.map((line) => {
    const mark = line[0] === '+' || line[0] === '-' ? line[0] : ' ';
    const number = mark === '-' ? before : after;
    if (mark !== '+') before++;
    if (mark !== '-') after++;
    return { number, mark, text: line.slice(1), inHunk: true };
  });
}

function wholeFile(text: string, inHunks: PassageRow[]): PassageRow[] {
  const byNumber = new Map(inHunks.map((row) => [row.number, row]));
  return text
    .replace(/\r?\n$/, '')
    .split(/\r?\n/)
    .map((line, index) => byNumber.get(index + 1) ?? { number: index + 1, mark: ' ', text: line, inHunk: false });
}

function toPassage({ rows, heading }: Pick<Passage, 'rows' | 'heading'>): Passage {
  const squashed = rows.map(({ text }) => squash(text));
  let length = 0;
  const starts = squashed.map((line) => (length += line.length) - line.length);
  return { rows, text: squashed.join(''), starts, heading };
}

function rowsBetween(passage: Passage, from: number, to: number): number[] {
  const first = rowAt(passage, from);
  return Array.from({ length: rowAt(passage, to - 1) - first + 1 }, (_, step) => first + step);
}

function rowAt({ starts }: Passage, offset: number): number {
  let [low, high] = [0, starts.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((starts[middle] ?? 0) <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** `limit = 10` is no quote of `limit = 100`. */
function splitsWord(passage: Passage, offset: number): boolean {
  if (offset === 0 || !/^\w\w$/.test(passage.text.slice(offset - 1, offset + 1))) return false;
  const index = rowAt(passage, offset);
  const row = passage.rows[index];
  return row !== undefined && !spacesIn(row).has(offset - (passage.starts[index] ?? 0));
}

/** The offsets in the squashed row at which whitespace stood. They are kept, as a minified row has many matches. */
function spacesIn(row: PassageRow): Set<number> {
  if (row.spaces) return row.spaces;
  let offset = 0;
  const runs = straighten(row.text).match(/\S+/g) ?? [];
  row.spaces = new Set([0, ...runs.map((run) => (offset += run.length))]);
  return row.spaces;
}
