import { runInNewContext } from 'node:vm';
import { CouncilError } from '../../common/errors.ts';
import { digest } from '../../common/hash.ts';
import { count } from '../../common/text.ts';
import type { ForbiddenPattern } from '../../config/presets/preset.ts';
import { lineInFile } from '../notebook.ts';
import { isProse, isTestPath } from '../path-kinds.ts';
import type { FloorCheck, FloorHit, Subject, SubjectFile } from '../subject.ts';
import { addedLines, quoteAround } from './lines.ts';

// A pattern meets a long line in overlapping windows, so that a slow one cannot stall on minified code.
const WINDOW = 1000;
const OVERLAP = 200;
// A pattern gets a second, and another for each megabyte.
const PATTERN_MS = 1000;
const CHARACTERS_PER_MS = 1000;

/** The checks that need neither a model nor a command. A question has nothing to check. */
export function floorChecksOf(subject: Subject, forbidden: ForbiddenPattern[]): FloorCheck[] {
  if (subject.files.length === 0) return [];
  const screened = (check: FloorHit['check']): FloorHit[] => subject.hits.filter((hit) => hit.check === check);
  const checks = [summarise('secrets', screened('secret')), summarise('conflict markers', screened('conflict-marker'))];
  if (forbidden.length === 0) return checks;
  // A change's documentation may well name what its code must not do.
  const files = subject.files.filter((file) => file.status === 'document' || !isProse(file.path));
  const hits = forbidden.flatMap((rule) => inTime(rule, files, () => findForbidden(files, rule)));
  return [...checks, summarise('forbidden patterns', hits)];
}

function summarise(name: string, hits: FloorHit[]): FloorCheck {
  const blocking = hits.filter(({ severity }) => severity !== 'low');
  if (blocking.length > 0) return { name, state: 'failed', detail: count(blocking.length, 'hit'), hits };
  return { name, state: 'passed', detail: hits.length > 0 ? count(hits.length, 'low hit') : 'none found', hits };
}

/** A project's pattern may backtrack without end, and only a script's timeout can interrupt that. */
function inTime(rule: ForbiddenPattern, files: SubjectFile[], work: () => FloorHit[]): FloorHit[] {
  const size = files.flatMap(({ hunks }) => hunks.flatMap(addedLines)).reduce((sum, { text }) => sum + text.length, 0);
  try {
    return runInNewContext('work()', { work }, { timeout: PATTERN_MS + Math.ceil(size / CHARACTERS_PER_MS) });
  } catch (error) {
    if (Object(error).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new CouncilError(
      `The preset's forbidden pattern "${rule.id}" takes too long on this subject.`,
      'Rewrite it in .council/presets without a repeat inside a repeat, such as (a+)+.',
    );
  }
}

function findForbidden(files: SubjectFile[], { id, pattern, title, dimension }: ForbiddenPattern): FloorHit[] {
  const expression = new RegExp(pattern);
  return files.flatMap((file) =>
    file.hunks.flatMap(addedLines).flatMap(({ line, text }): FloorHit[] => {
      const { path } = file;
      const column = search(text, expression);
      if (column === -1) return [];
      const quote = quoteAround(text, column);
      const detail = `The preset forbids this pattern (${id}).`;
      const severity = isTestPath(path) && !isProse(path) ? 'low' : 'critical';
      const place = { path, line: lineInFile(file, line), quote, digest: digest([id, path, quote]) };
      return [{ check: 'forbidden-pattern', severity, title, detail, dimension, ...place }];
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
