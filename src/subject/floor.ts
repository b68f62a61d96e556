import { digest } from '../common/hash.ts';
import { count } from '../common/text.ts';
import type { ForbiddenPattern } from '../config/preset.ts';
import { addedLines, isProse, quoteAround } from './floor-lines.ts';
import type { FloorCheck, FloorHit, Subject, SubjectFile } from './subject.ts';

// A pattern meets a long line in overlapping windows, so that a slow one cannot stall on minified code.
const WINDOW = 1000;
const OVERLAP = 200;

/** The checks that need neither a model nor a command. A question has nothing to check. */
export function checkFloor(subject: Subject, forbidden: ForbiddenPattern[]): FloorCheck[] {
  if (subject.files.length === 0) return [];
  const screened = (check: FloorHit['check']): FloorHit[] => subject.hits.filter((hit) => hit.check === check);
  const checks = [summarise('secrets', screened('secret')), summarise('conflict markers', screened('conflict-marker'))];
  if (forbidden.length === 0) return checks;
  // A change's documentation may well name what its code must not do.
  const files = subject.files.filter((file) => file.status === 'document' || !isProse(file.path));
  const hits = forbidden.flatMap((rule) => findForbidden(files, rule));
  return [...checks, summarise('forbidden patterns', hits)];
}

function summarise(name: string, hits: FloorHit[]): FloorCheck {
  return hits.length > 0
    ? { name, state: 'failed', detail: count(hits.length, 'hit'), hits }
    : { name, state: 'passed', detail: 'none found', hits };
}

function findForbidden(files: SubjectFile[], { id, pattern, title, dimension }: ForbiddenPattern): FloorHit[] {
  const expression = new RegExp(pattern);
  return files.flatMap(({ path, hunks }) =>
    hunks.flatMap(addedLines).flatMap(({ line, text }): FloorHit[] => {
      const column = search(text, expression);
      if (column === -1) return [];
      const quote = quoteAround(text, column);
      const detail = `The preset forbids this pattern (${id}).`;
      return [
        { check: 'forbidden-pattern', title, detail, dimension, path, line, quote, digest: digest([id, path, quote]) },
      ];
    }),
  );
}

function search(text: string, expression: RegExp): number {
  for (let start = 0; ; start += WINDOW - OVERLAP) {
    const column = text.slice(start, start + WINDOW).search(expression);
    if (column !== -1) return start + column;
    if (start + WINDOW >= text.length) return -1;
  }
}
