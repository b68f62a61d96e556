import type { Severity } from '../../common/severity.ts';
import { count } from '../../common/text.ts';
import type { QualityGate } from '../../config/config.ts';
import { doubtOf } from '../../findings/blocking.ts';
import { counts, type Finding } from '../../findings/finding.ts';

const LIMITS = [
  ['critical', 'critical_max'],
  ['high', 'high_max'],
] as const;
const DOUBTS = [
  ['unverified', 'could not be verified', 'Look at the code, then fix or `council waive`.'],
  [
    'unruled',
    'on code outside the change got no ruling',
    'Ask the chairman with `council resume` or `council ask`, or look at the code, then fix or `council waive`.',
  ],
] as const;
const MAX_NAMED = 8;

/** What must be fixed, where the counting findings exceed a limit. */
export function exceededLimits(findings: readonly Finding[], gate: QualityGate): string[] {
  const parts = LIMITS.flatMap(([severity, key]) => {
    const over = findings.filter((finding) => counts(finding) && finding.severity === severity);
    if (over.length <= gate[key]) return [];
    const share = gate[key] > 0 ? `at least ${over.length - gate[key]} of ` : '';
    return `${share}${count(over.length, `${severity} finding`)} (${named(over)})`;
  });
  return parts.length > 0 ? [`To pass, fix ${parts.join(' and ')}`] : [];
}

/** A reason for each limit that would be exceeded if what is in doubt were true. */
export function doubtfulLimits(findings: readonly Finding[], gate: QualityGate): string[] {
  return LIMITS.flatMap(([severity, key]) => {
    const proven = findings.filter((finding) => counts(finding) && finding.severity === severity);
    const doubtful = findings.filter((finding) => doubtOf(finding)?.severity === severity);
    if (proven.length + doubtful.length <= gate[key]) return [];
    return DOUBTS.flatMap(([cause, lack, remedy]) => {
      const open = doubtful.filter((finding) => doubtOf(finding)?.cause === cause);
      if (open.length === 0) return [];
      return `${count(open.length, `${severity} claim`)} ${lack} (${named(open)}) and would fail the gate if true. ${remedy}`;
    });
  });
}

/** How many findings of a severity the gate lets through. */
export function limitOn(severity: Severity, gate: QualityGate): number {
  const [, key] = LIMITS.find(([limited]) => limited === severity) ?? [];
  return key ? gate[key] : Infinity;
}

function named(findings: Finding[]): string {
  const ids = findings.slice(0, MAX_NAMED).map(({ id }) => id);
  return ids.join(', ') + (findings.length > MAX_NAMED ? ', …' : '');
}
