// What the tools of a CI system are told: SARIF, GitLab, JUnit and annotations are all drawn from this list.

import { digest } from '../../common/hash.ts';
import type { Severity } from '../../common/severity.ts';
import { oneLine, plain } from '../../common/text.ts';
import type { FindingResult } from '../result/findings.ts';
import type { Result } from '../result/result.ts';
import { placeOf } from '../words/findings.ts';
import { proofLines } from '../words/proof.ts';
import { headline } from '../words/run.ts';

export interface Alert {
  /** A fixed category, never a model's wording, as forges track an alert by it. */
  rule: string;
  /** What the rule stands for. */
  about: string;
  fingerprint: string;
  severity: Severity;
  /** Untrusted, like `text`, but free of control codes. */
  title: string;
  text: string;
  /** In the reviewed tree, with the path exactly as it is. */
  location: Location | null;
  /** Null for an alert about the run itself. */
  finding: FindingResult | null;
}

export interface Location {
  path: string;
  line: number;
  endLine: number;
}

const WORKFLOW_DIMENSIONS = ['security', 'correctness', 'performance', 'maintainability', 'style'];

/** The findings that count, after an alert for any bad outcome that they do not explain. So only a pass can be empty. */
export function alertsOf(result: Result): Alert[] {
  const findings = result.findings.filter(({ counts }) => counts).map((finding) => findingAlert(finding, result));
  if (isIncomplete(result)) return [runAlert('not-reviewed', 'The review is incomplete', result), ...findings];
  const isUnexplained = result.outcome === 'fail' && !findings.some(({ finding }) => finding?.blocking);
  return isUnexplained ? [runAlert('gate', 'The review failed', result), ...findings] : findings;
}

/** Whether findings may be missing. A floor check can fail a run that no seat reviewed, and an override can pass one. */
export function isIncomplete({ computed_outcome, quorum, seats, facts }: Result): boolean {
  const isUnread = seats.some(({ failure }) => failure) && seats.every(({ state }) => !/answered|partial/.test(state));
  return computed_outcome === 'inconclusive' || quorum?.met === false || isUnread || facts.complete === false;
}

/** For formats that show nothing without a place: an alert that has none stands at the top of the first file. */
export function locationOrFirstFile({ location }: Alert, { coverage }: Result): Location {
  return location ?? { path: coverage.reviewed[0] ?? coverage.skipped[0]?.path ?? '.', line: 1, endLine: 1 };
}

function findingAlert(finding: FindingResult, { dimensions, subject, findings }: Result): Alert {
  const { floor, dimension, fingerprint, severity, title, detail, fix, proof } = finding;
  const elsewhere = findings.flatMap((one) => (one.duplicate_of === finding.id && one.path ? placeOf(one) : []));
  const known = [...dimensions.map(({ id }) => id), ...WORKFLOW_DIMENSIONS];
  const category = known.includes(dimension) ? dimension : 'other';
  return {
    rule: floor ? `floor/${floor.check}` : `review/${category}`,
    about: floor ? `Floor check: ${floor.check}` : `Review finding: ${category}`,
    fingerprint,
    severity,
    title: oneLine(title) || 'Untitled finding',
    text: plain(
      [
        detail,
        elsewhere.length > 0 && `Also at ${elsewhere.join(', ')}.`,
        proof && proofLines(proof, subject).join('\n'),
        fix && `Fix:\n${fix}`,
      ]
        .filter(Boolean)
        .join('\n\n'),
    ),
    location: locationInTree(finding),
    finding,
  };
}

function runAlert(name: string, about: string, result: Result): Alert {
  const { word, reasons } = headline({ ...result, gated: true });
  return {
    rule: `run/${name}`,
    about,
    fingerprint: digest([name, result.kind, result.preset]),
    severity: result.outcome === 'pass' ? 'medium' : 'critical',
    title: `${about} (${word})`,
    text: plain(reasons.join('\n')),
    location: null,
    finding: null,
  };
}

function locationInTree({ path, line, end_line, evidence }: FindingResult): Location | null {
  if (path === null) return null;
  if (evidence.side === 'new') {
    const first = Math.max(1, line ?? 1);
    return { path, line: first, endLine: Math.max(first, end_line ?? first) };
  }
  // A removed line has no number in the tree, so the line that follows it, or else precedes it, stands in.
  const after = evidence.excerpt.slice(evidence.excerpt.findIndex(({ cited }) => cited));
  const near = after.find(({ mark }) => mark !== '-') ?? evidence.excerpt.findLast(({ mark }) => mark !== '-');
  return { path, line: near?.number ?? 1, endLine: near?.number ?? 1 };
}
