import { digest } from '../../common/hash.ts';
import { isProse } from '../path-kinds.ts';
import type { FloorHit, Hunk, SubjectFile } from '../subject.ts';
import { newLines, quoteAround } from './lines.ts';

// Git labels both ends. `=======` alone is also an underline, and SEARCH and REPLACE mark an edit format for models.
const OPENING = /^<{7} (?!SEARCH$)[^\s<]/;
const CLOSING = /^>{7} (?!REPLACE$)[^\s>]/;
const FENCE = /^\s{0,8}(```|~~~)/;
const TEST_DATA = /(^|\/)(_*fixtures_*|testdata|__snapshots__)\//;

/** One hit for each conflict that the change leaves unresolved, or half resolved. */
export function findConflictMarkers({ path, hunks }: SubjectFile): FloorHit[] {
  if (TEST_DATA.test(path)) return [];
  return hunks
    .flatMap((hunk) => markersIn(hunk, isProse(path)))
    .map(({ line, text }, index) => ({
      check: 'conflict-marker',
      title: 'Unresolved merge conflict',
      detail: 'Finish the merge: keep the right lines, and remove the markers.',
      dimension: 'correctness',
      path,
      line,
      quote: quoteAround(text, 0),
      digest: digest(['conflict', path, text, index]),
    }));
}

/** In prose, a code fence shows an example, and a lone `>>>>>>>` is a deep quotation. */
function markersIn(hunk: Hunk, prose: boolean): { line: number; text: string }[] {
  const markers = [];
  let isFenced = false;
  let isOpen = false;
  for (const { line, text, added } of newLines(hunk)) {
    if (prose && FENCE.test(text)) isFenced = !isFenced;
    if (!added || isFenced) continue;
    if (OPENING.test(text)) {
      markers.push({ line, text });
      isOpen = true;
    } else if (CLOSING.test(text)) {
      if (!isOpen && !prose) markers.push({ line, text });
      isOpen = false;
    }
  }
  return markers;
}
