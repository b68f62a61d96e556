// A hidden first line by which council knows its own comments again. Only the first line is read, which no model writes.
import { digest } from '../../common/hash.ts';
import { citedLines, lineDigest } from '../../findings/code.ts';
import { describeIssue } from '../../findings/issue.ts';
import type { FindingResult } from '../../report/result/findings.ts';
import type { Result } from '../../report/result/result.ts';

export interface FindingMarker {
  fingerprint: string;
  /** The digests of the cited lines. */
  code: string[];
  issue: string;
  /** The preset or workflow that raised it. The first release did not say. */
  scope: string | null;
  /** council has said that the finding is over. */
  closed: boolean;
}

const FINDING_MARKER = /^<!-- council:1 finding (\w+) code=([\w,]*) issue=([\w /]*?)(?: scope=(\w+))?( closed=1)? -->/;
const MOST_MARKED_LINES = 20;

/** Each preset, workflow and part of a change keeps a summary and threads of its own. */
export function scopeOf({ kind, preset, subject }: Result): string {
  return digest([kind, preset, ...(subject.paths ?? [])]);
}

export function summaryPrefix(result: Result): string {
  return `<!-- council:1 summary ${scopeOf(result)} `;
}

export function summaryMarker(prefix: string, commit: string): string {
  return `${prefix}commit=${commit} -->`;
}

/** Of the cited lines, only those in `inChange`: a later post takes the absence of one for an edit. */
export function findingMarker(finding: FindingResult, result: Result, inChange: ReadonlySet<string>): string {
  const cited = citedLines(finding.evidence).map(lineDigest);
  const code = cited.filter((line) => inChange.has(line)).slice(0, MOST_MARKED_LINES);
  return `<!-- council:1 finding ${finding.fingerprint} code=${code.join(',')} issue=${issueOf(finding)} scope=${scopeOf(result)} -->`;
}

export function readMarker(body: string): FindingMarker | null {
  const [, fingerprint, code, issue = '', scope = null, closed] = FINDING_MARKER.exec(body) ?? [];
  return fingerprint ? { fingerprint, code: code ? code.split(',') : [], issue, scope, closed: Boolean(closed) } : null;
}

/** A comment's marker with the word that its finding is over, and the rest of the comment. */
export function closeMarker(body: string): [marker: string, rest: string] {
  const [marker = ''] = FINDING_MARKER.exec(body) ?? [];
  return [marker.replace(/ -->$/, ' closed=1 -->'), body.slice(marker.length).trim()];
}

export function issueOf({ title, detail, evidence }: FindingResult): string {
  return describeIssue({ title, detail, evidence: { ...evidence, endLine: evidence.end_line } });
}
