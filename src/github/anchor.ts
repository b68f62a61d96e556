import { squash } from '../findings/evidence/quote.ts';
import type { Evidence, ExcerptLine } from '../findings/finding.ts';
import { parseHunks } from '../subject/hunks.ts';
import { isNotebook, unescapeJson } from '../subject/notebook.ts';
import { MASK } from '../subject/secrets/scan.ts';
import type { Hunk } from '../subject/subject.ts';

/** Where a review comment goes, in the API's own terms. */
export interface Anchor {
  side: 'LEFT' | 'RIGHT';
  line: number;
  start_line?: number;
  start_side?: 'LEFT' | 'RIGHT';
}

export interface Placed {
  anchor: Anchor;
  /** The anchor covers the cited lines, all of them and no others. */
  isWhole: boolean;
}

type DiffLine = Pick<ExcerptLine, 'number' | 'text'>;

/**
 * Finds cited lines in GitHub's own diff of a file, which alone says where a comment may go. The text decides, as
 * the numbers differ when a test merge or uncommitted work was reviewed. Null when they are not there.
 */
export function placeInPatch(
  { path, side, excerpt }: Pick<Evidence, 'path' | 'side' | 'excerpt'>,
  patch: string,
): Placed | null {
  const isSame = isNotebook(path ?? '') ? holdsCode : isSameCode;
  const cited = excerpt.filter(({ cited, mark }) => cited && (mark === '-') === (side === 'old'));
  const hunks = parseHunks(`${patch.replaceAll('\r', '')}\n`).map((hunk) => rowsOf(hunk, side));
  const name = side === 'old' ? 'LEFT' : 'RIGHT';
  const [start, end] = findRange(cited, hunks, isSame) ?? [];
  if (start !== undefined && end !== undefined) {
    const range = start < end && ({ start_line: start, start_side: name } as const);
    return { anchor: { side: name, line: end, ...range }, isWhole: end - start + 1 === cited.length };
  }
  // One comment cannot span two hunks, or reach beyond one.
  const changed = cited.filter(({ mark }) => mark !== ' ');
  const [line] = findRange(changed.slice(0, 1), hunks, isSame) ?? [];
  return line === undefined ? null : { anchor: { side: name, line }, isWhole: false };
}

function findRange(cited: DiffLine[], hunks: DiffLine[][], isSame: typeof isSameCode): [number, number] | null {
  const [first] = cited;
  const last = cited.at(-1);
  if (!first || !last) return null;
  const starts = hunks.flatMap((rows) =>
    rows
      .filter((_, at) => cited.every((line) => isSame(line, rows[at + line.number - first.number])))
      .map(({ number }) => number),
  );
  // Elsewhere than at its own number, only code that stands once is surely the same.
  const start = starts.includes(first.number) ? first.number : starts.length === 1 ? starts[0] : undefined;
  return start === undefined ? null : [start, start + last.number - first.number];
}

/** GitHub's diff has the secrets that the reviewed text has not. */
function isSameCode(reviewed: DiffLine, posted: DiffLine | undefined): boolean {
  const [start = '', ...rest] = reviewed.text.split(MASK);
  return posted !== undefined && (rest.length > 0 ? posted.text.startsWith(start) : posted.text === start);
}

/** A notebook's diff has a cell's source within JSON strings. */
function holdsCode(reviewed: DiffLine, posted: DiffLine | undefined): boolean {
  if (!posted || isSameCode(reviewed, posted)) return posted !== undefined;
  return squash(unescapeJson(posted.text)).includes(squash(reviewed.text.split(MASK)[0] ?? ''));
}

function rowsOf({ lines, oldStart, newStart }: Hunk, side: Evidence['side']): DiffLine[] {
  const [start, foreign] = side === 'old' ? [oldStart, '+'] : [newStart, '-'];
  return lines
    .filter((line) => !line.startsWith(foreign))
    .map((line, index) => ({ number: start + index, text: line.slice(1) }));
}
