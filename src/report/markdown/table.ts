import type { Severity } from '../../common/severity.ts';
import { count, oneLine } from '../../common/text.ts';
import type { FindingResult } from '../result/findings.ts';
import type { Result } from '../result/result.ts';
import { placeOf } from '../words/findings.ts';
import { proofLabel } from '../words/proof.ts';
import { dotted } from '../words/run.ts';
import { escapeCell, escapeText, markdownTable } from './escape.ts';

/** A code host's address for files, before the commit. Undefined: links lead from the project's top. Null: no links. */
export type BlobsUrl = string | null | undefined;

const MOST_ROWS = 20;
const LONGEST_PATH = 32;
const DOTS: Record<Severity, string> = { critical: '🔴', high: '🟠', medium: '🟡', low: '🔵' };
/** A code host draws these, and shows their lines only when asked to. */
const DRAWN_FILE = /\.(md|mdx|markdown|rst|adoc|ipynb|csv|tsv|svg)$/i;

/** A row for each finding that counts, the worst first. */
export function findingsTable(result: Result, blobsUrl: BlobsUrl): string {
  const counting = result.findings.filter(({ counts }) => counts);
  if (counting.length === 0) return '';
  const rows = counting
    .slice(0, MOST_ROWS)
    .map((finding) => [
      finding.id,
      `${DOTS[finding.severity]}&nbsp;${finding.severity}`,
      dotted([escapeCell(oneLine(finding.title, 160)), ...marksOf(finding).map((mark) => `*${mark}*`)]),
      placeLink(finding, result, blobsUrl, shortPlaceOf(finding)),
    ]);
  const more =
    counting.length > MOST_ROWS
      ? [['', '', `and ${count(counting.length - MOST_ROWS, 'more finding')}, below`, '']]
      : [];
  const columns = counting.some(({ path }) => path) ? 4 : 3;
  return markdownTable(
    [['', 'Severity', 'Finding', 'Where'], ...rows, ...more].map((row) => row.slice(0, columns)),
    (cell) => cell,
  );
}

/** `place` as a link to the finding's lines, where those are known to exist. */
export function placeLink(finding: FindingResult, { subject }: Result, blobsUrl: BlobsUrl, place: string): string {
  const label = escapeText(place);
  const { path, line, end_line: end, evidence } = finding;
  const isRemoved = evidence.side === 'old';
  const commit = isRemoved ? subject.base : subject.head;
  const root = blobsUrl === undefined ? !isRemoved && '.' : blobsUrl && commit && `${blobsUrl}/${commit}`;
  if (!root || !path || evidence.excerpt.length === 0 || subject.kind === 'patch') return label;
  const address = path
    .split('/')
    .map((name) => encodeURIComponent(Buffer.from(name).toString()).replaceAll('(', '%28').replaceAll(')', '%29'))
    .join('/');
  const lines = line === null ? '' : `#L${line}${end !== null && end > line ? `-L${end}` : ''}`;
  return `[${label}](${root}/${address}${blobsUrl && DRAWN_FILE.test(path) ? '?plain=1' : ''}${lines})`;
}

function marksOf({ proof, status, history }: FindingResult): string[] {
  return [proof && proofLabel(proof).label, status === 'disputed' && 'disputed', history === 'new' && 'new'].flatMap(
    (mark) => mark || [],
  );
}

/** A long path would squeeze the titles, so it keeps only its last folder. */
function shortPlaceOf(finding: FindingResult): string {
  const { path } = finding;
  return placeOf(
    path && path.length > LONGEST_PATH ? { ...finding, path: path.replace(/^.*(?=\/[^/]*\/)/s, '…') } : finding,
  );
}
