import { squash } from '../../findings/evidence/quote.ts';
import type { Evidence, ExcerptLine } from '../../findings/finding.ts';
import { parseHunks } from '../../subject/hunks.ts';
import { isNotebook, unescapeJson } from '../../subject/notebook.ts';
import { MASK } from '../../subject/secrets/scan.ts';
import type { Hunk } from '../../subject/subject.ts';
import type { Anchor } from '../host.ts';

export interface Placed {
  anchor: Anchor;
  /** The anchor covers the cited lines, all of them and no others. */
  isWhole: boolean;
}

type DiffLine = Pick<ExcerptLine, 'number' | 'text'>;
type Row = DiffLine & Pick<Anchor, 'opposite'>;

/**
 * Finds cited lines in the host's own diff of a file, which alone says where a comment may go. The text decides, as
 * the numbers differ when a test merge or uncommitted work was reviewed. Null when they are not there.
 */
export function placeInPatch(
  { path, side, excerpt }: Pick<Evidence, 'path' | 'side' | 'excerpt'>,
  patch: string,
): Placed | null {
  const isSame = isNotebook(path ?? '') ? holdsCode : isSameCode;
  const cited = excerpt.filter(({ cited, mark }) => cited && (mark === '-') === (side === 'old'));
  const hunks = hunksOf(patch).map((hunk) => rowsOf(hunk, side));
  const anchorOf = ([first, last]: [number, number]): Anchor => {
    const opposite = hunks.flat().find(({ number }) => number === last)?.opposite ?? null;
    return { side, first, last, opposite };
  };
  const range = findRange(cited, hunks, isSame);
  if (range) return { anchor: anchorOf(range), isWhole: range[1] - range[0] + 1 === cited.length };
  // One comment cannot span two hunks, or reach beyond one.
  const changed = findRange(cited.filter(({ mark }) => mark !== ' ').slice(0, 1), hunks, isSame);
  return changed && { anchor: anchorOf(changed), isWhole: false };
}

/** GitHub's patches lack the last line feed, and GitLab's have it. */
export function hunksOf(patch: string): Hunk[] {
  return parseHunks(patch.replaceAll('\r', '').replace(/\n?$/, '\n'));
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

/** The host's diff has the secrets that the reviewed text has not. */
function isSameCode(reviewed: DiffLine, posted: DiffLine | undefined): boolean {
  const [start = '', ...rest] = reviewed.text.split(MASK);
  return posted !== undefined && (rest.length > 0 ? posted.text.startsWith(start) : posted.text === start);
}

/** A notebook's diff has a cell's source within JSON strings. */
function holdsCode(reviewed: DiffLine, posted: DiffLine | undefined): boolean {
  if (!posted || isSameCode(reviewed, posted)) return posted !== undefined;
  return squash(unescapeJson(posted.text)).includes(squash(reviewed.text.split(MASK)[0] ?? ''));
}

function rowsOf({ lines, oldStart, newStart }: Hunk, side: Evidence['side']): Row[] {
  let [number, opposite] = side === 'old' ? [oldStart, newStart] : [newStart, oldStart];
  const foreign = side === 'old' ? '+' : '-';
  const rows: Row[] = [];
  for (const line of lines) {
    if (line.startsWith(foreign)) opposite++;
    else rows.push({ number: number++, text: line.slice(1), opposite: line.startsWith(' ') ? opposite++ : null });
  }
  return rows;
}
