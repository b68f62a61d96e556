import { worstOf } from '../../src/common/severity.ts';
import { count } from '../../src/common/text.ts';
import { counts, type Finding } from '../../src/findings/finding.ts';
import type { SubjectFile } from '../../src/subject/subject.ts';
import { SEVERITY_LOOKS } from '../text/marks.ts';
import { cut, gap, joined, type Row, span, spread, widthOf } from '../text/row.ts';
import { isUnchanged } from './notes.ts';

const STATUS_WORDS: Partial<Record<SubjectFile['status'], string>> = {
  added: 'new',
  deleted: 'deleted',
  renamed: 'renamed',
};

/** "✓ lib/errors.js    +4 -1 ●3". */
export function fileRow(file: SubjectFile, mark: Row, findings: readonly Finding[], width: number): Row {
  const end = joined([countsRow(file, width >= 44), findingsRow(findings)], gap(1));
  return spread([...mark, ...pathRow(file.path, width - widthOf(mark) - widthOf(end) - 1)], end, width);
}

/** A long path gives up its start, since its end tells files apart. */
export function pathRow(path: string, width: number): Row {
  const name = path.lastIndexOf('/') + 1;
  const row = [span(path.slice(0, name), 'muted'), span(path.slice(name))];
  const over = widthOf(row) - width;
  if (over <= 0) return row;
  return (row[1]?.width ?? 0) + 2 >= width ? row.slice(1) : [span('..', 'muted'), ...cut(row, over + 2, Infinity)];
}

/** "new +96", "binary", "not sent". Without room for both, a file's status stands only where its counts would mislead. */
export function countsRow(file: SubjectFile, isRoomy = true): Row {
  const { status, added, removed } = file;
  const word = (text = ''): Row => [span(text, 'muted')];
  if (isUnchanged(file)) return word('unchanged');
  if (file.binary) return word('binary');
  if (file.skipped) return word('not sent');
  if (status === 'document') return word(count(added, 'line'));
  if (status === 'deleted' && !isRoomy) return [span('deleted', 'bad')];
  return joined(
    [
      isRoomy || added + removed === 0 ? word(STATUS_WORDS[status] ?? (file.modeChanged ? 'mode' : '')) : [],
      added > 0 ? [span(`+${added}`, 'good')] : [],
      removed > 0 ? [span(`-${removed}`, 'bad')] : [],
    ],
    gap(1),
  );
}

/** How many count, in the colour of the worst. */
function findingsRow(findings: readonly Finding[]): Row {
  const severities = findings.filter(counts).map(({ severity }) => severity);
  const worst = worstOf(severities);
  if (worst) return [span(`●${severities.length}`, SEVERITY_LOOKS[worst].tone)];
  return findings.length > 0 ? [span(`○${findings.length}`, 'muted')] : [];
}
