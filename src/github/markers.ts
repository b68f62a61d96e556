// A hidden first line by which council knows its own comments again. Only the first line is read, which no model writes.
import { digest } from '../common/hash.ts';
import { citedLines, lineDigest } from '../findings/code.ts';
import { describeIssue, isSameIssue } from '../findings/issue.ts';
import type { FindingResult } from '../report/result/findings.ts';
import type { Result } from '../report/result/result.ts';

export interface Posted {
  /** Null once the pull request has no such file, as after a rename. */
  path: string | null;
  body: string;
}

const FINDING_MARKER = /^<!-- council:1 finding (\w+) code=([\w,]*) issue=([\w /]*) -->/;
const MOST_MARKED_LINES = 20;

/** Each preset, workflow and part of a change keeps a summary of its own. */
export function summaryPrefix({ kind, preset, subject }: Result): string {
  return `<!-- council:1 summary ${digest([kind, preset, ...(subject.paths ?? [])])} `;
}

export function summaryMarker(result: Result, commit: string): string {
  return `${summaryPrefix(result)}commit=${commit} -->`;
}

export function findingMarker(finding: FindingResult): string {
  const code = citedLines(finding.evidence).slice(0, MOST_MARKED_LINES).map(lineDigest);
  return `<!-- council:1 finding ${finding.fingerprint} code=${code.join(',')} issue=${issueOf(finding)} -->`;
}

/** The findings that no earlier comment stands for. A comment stands for one at most. */
export function withoutPosted(findings: FindingResult[], comments: Posted[]): FindingResult[] {
  const markers = comments.flatMap(({ path, body }) => {
    const [, fingerprint, code = '', issue = ''] = FINDING_MARKER.exec(body) ?? [];
    return fingerprint ? { path, fingerprint, code: code.split(','), issue } : [];
  });
  type Marker = (typeof markers)[number];
  const take = (matches: (marker: Marker) => boolean): boolean => {
    const at = markers.findIndex(matches);
    if (at >= 0) markers.splice(at, 1);
    return at >= 0;
  };
  // The issue goes first: a fingerprint changes with the dimension or the quoted line, and two on one line may swap.
  return findings
    .filter((finding) => {
      const near = finding.evidence.excerpt.map(lineDigest);
      const issue = issueOf(finding);
      const isSame = (marker: Marker): boolean =>
        (marker.path ?? finding.path) === finding.path &&
        marker.code.some((line) => near.includes(line)) &&
        isSameIssue(marker.issue, issue, true);
      return !take((marker) => marker.fingerprint === finding.fingerprint && isSame(marker)) && !take(isSame);
    })
    .filter((finding) => !take(({ fingerprint }) => fingerprint === finding.fingerprint));
}

function issueOf({ title, detail, evidence }: FindingResult): string {
  return describeIssue({ title, detail, evidence: { ...evidence, endLine: evidence.end_line } });
}
