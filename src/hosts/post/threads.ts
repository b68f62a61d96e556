// Which finding each earlier thread is about, and whether it is over. A CI job has no earlier run to ask.
import { lineDigest } from '../../findings/code.ts';
import { isSameIssue } from '../../findings/issue.ts';
import { isIncomplete } from '../../report/ci/alerts.ts';
import type { FindingResult } from '../../report/result/findings.ts';
import type { Result } from '../../report/result/result.ts';
import type { Hunk, Subject } from '../../subject/subject.ts';
import type { DiffFile, Thread } from '../host.ts';
import { hunksOf } from './anchor.ts';
import { type FindingMarker, issueOf, readMarker, scopeOf } from './markers.ts';

export interface KnownThread {
  thread: Thread;
  marker: FindingMarker;
  /** Its file's name today. Null once the pull request has no such file. */
  path: string | null;
  /** A line that it cited is in neither the reviewed change nor the host's diff. */
  isEdited: boolean;
  finding: FindingResult | null;
}

export type Ending = 'fixed' | 'dismissed' | 'withdrawn';

/** A thread stands for one finding at most, and a finding has one thread at most. */
export function matchThreads(threads: Thread[], result: Result, subject: Subject, files: DiffFile[]): KnownThread[] {
  const known = threads.flatMap((thread): KnownThread[] => {
    const marker = readMarker(thread.body);
    if (!marker) return [];
    const file = files.find(({ path }) => path === thread.path) ?? files.find(({ oldPath }) => oldPath === thread.path);
    const path = file?.path ?? null;
    // A file that the pull request itself added leaves no trace of its old name.
    const hunks = (file ? [file] : files).flatMap(({ patch }) => hunksOf(patch));
    const lines = linesOf(subject, file?.path, hunks);
    return [{ thread, marker, path, isEdited: marker.code.some((line) => !lines.has(line)), finding: null }];
  });
  const unmatched = new Map(
    result.findings.map((finding) => [
      finding,
      { issue: issueOf(finding), near: finding.evidence.excerpt.map(lineDigest) },
    ]),
  );
  type Test = (one: KnownThread, finding: FindingResult, facts: { issue: string; near: string[] }) => boolean;
  const hasFingerprint: Test = ({ marker }, { fingerprint }) => marker.fingerprint === fingerprint;
  const isSame: Test = ({ marker, path }, finding, { issue, near }) =>
    (path ?? finding.path) === finding.path &&
    marker.code.some((line) => near.includes(line)) &&
    isSameIssue(marker.issue, issue, true);
  const outlivedEdit: Test = ({ marker, path, isEdited }, finding, { issue }) =>
    isEdited && !marker.closed && path === finding.path && isSameIssue(marker.issue, issue, false);
  // The issue goes first: a fingerprint changes with the dimension or the quoted line, and two on one line may swap.
  const tests: Test[] = [(...all) => hasFingerprint(...all) && isSame(...all), isSame, hasFingerprint, outlivedEdit];
  for (const test of tests) {
    for (const [finding, facts] of unmatched) {
      const match = known.find((one) => !one.finding && test(one, finding, facts));
      if (!match) continue;
      match.finding = finding;
      unmatched.delete(finding);
    }
  }
  return known;
}

/** Null while the finding may stand. A model that is silent about unchanged code has fixed nothing. */
export function endingOf(known: KnownThread, result: Result, hasUncommitted: boolean): Ending | null {
  const { finding, marker, path, isEdited } = known;
  if (finding?.status === 'waived') return 'dismissed';
  // A fix that is not pushed is none yet, and another preset did not look for this finding.
  if (hasUncommitted || (marker.scope ?? scopeOf(result)) !== scopeOf(result)) return null;
  if (finding?.status === 'fixed' || finding?.history === 'fixed') return 'fixed';
  if (finding)
    return ['refuted', 'withdrawn'].includes(finding.status) && !finding.triage.accepted ? 'withdrawn' : null;
  const wasRead = !isIncomplete(result) && (path === null || result.coverage.reviewed.includes(path));
  return isEdited && wasRead ? 'fixed' : null;
}

/** The digests of the change's lines, in one file or in all. */
export function linesOf({ files }: Subject, path?: string, further: Hunk[] = []): Set<string> {
  const hunks = [...files.flatMap((file) => (file.path === (path ?? file.path) ? file.hunks : [])), ...further];
  return new Set(
    hunks.flatMap(({ lines }) => lines.map((line) => lineDigest({ mark: line[0] ?? ' ', text: line.slice(1) }))),
  );
}
