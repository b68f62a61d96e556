import type { Evidence, ExcerptLine } from '../finding.ts';
import type { Match, PassageRow } from './passage.ts';
import { siteOf } from './site.ts';

/** A match, as a place that a finding could take. */
export interface Placement {
  path: string;
  side: Evidence['side'];
  line: number;
  endLine: number;
  touches: 'added' | 'removed' | 'context' | 'nothing';
  match: Match;
}

const PREFERENCE: Placement['touches'][] = ['added', 'removed', 'context', 'nothing'];
const LINES_AROUND = 3;
const MAX_LINE_LENGTH = 2000;

export function placeMatch(path: string, match: Match): Placement {
  const rows = match.cited.flatMap((index) => match.passage.rows[index] ?? []);
  const touches = touchOf(rows);
  const side = touches === 'removed' ? 'old' : 'new';
  const numbers = rows.filter(({ mark }) => (mark === '-') === (side === 'old')).map(({ number }) => number);
  return { path, side, line: numbers[0] ?? 0, endLine: numbers.at(-1) ?? 0, touches, match };
}

/** The cited line when the quote stands there; otherwise changed lines before others, then the nearest. */
export function pickPlacement(placements: Placement[], line: number | null): Placement | undefined {
  const distance = (place: Placement): number =>
    line === null ? 0 : Math.max(place.line - line, line - place.endLine, 0);
  const rank = (place: Placement): number => {
    const preference = PREFERENCE.indexOf(place.touches);
    const isCited = line !== null && place.side === 'new' && distance(place) === 0;
    return isCited ? preference - PREFERENCE.length : preference;
  };
  return placements.toSorted((a, b) => rank(a) - rank(b) || distance(a) - distance(b))[0];
}

export function excerptOf({ passage, cited }: Match): ExcerptLine[] {
  const quoted = new Set(cited);
  const shown = new Set<number>();
  for (const index of cited)
    for (let near = index - LINES_AROUND; near <= index + LINES_AROUND; near++) shown.add(near);
  return [...shown].flatMap((index) => {
    const row = passage.rows[index];
    if (!row) return [];
    const line = { number: row.number, mark: row.mark, text: row.text.slice(0, MAX_LINE_LENGTH) };
    return quoted.has(index) ? { ...line, cited: true, site: siteOf(passage, index) } : { ...line, cited: false };
  });
}

function touchOf(rows: PassageRow[]): Placement['touches'] {
  if (rows.some(({ mark }) => mark === '+')) return 'added';
  if (rows.some(({ mark }) => mark === '-')) return 'removed';
  return rows.some(({ inHunk }) => inHunk) ? 'context' : 'nothing';
}
