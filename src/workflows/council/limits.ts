import { type Severity, severityRank } from '../../common/severity.ts';
import { count } from '../../common/text.ts';
import type { QualityGate } from '../../config/config.ts';
import { counts, currentSources, type Finding } from '../../findings/finding.ts';
import { hasWithdrawn } from '../../findings/status.ts';

const LIMITS = [
  ['critical', 'critical_max'],
  ['high', 'high_max'],
] as const;
const MAX_NAMED = 8;

/** A reason for each limit that the counting findings exceed. */
export function exceededLimits(findings: readonly Finding[], gate: QualityGate): string[] {
  return LIMITS.flatMap(([severity, key]) => {
    const over = findings.filter((finding) => counts(finding) && finding.severity === severity);
    if (over.length <= gate[key]) return [];
    return `${count(over.length, `${severity} finding`)} (${named(over)}); ${key} is ${gate[key]}`;
  });
}

/** A reason for each limit that would be exceeded if what could not be verified were true. */
export function doubtfulLimits(findings: readonly Finding[], gate: QualityGate): string[] {
  return LIMITS.flatMap(([severity, key]) => {
    const isProven = (finding: Finding): boolean => counts(finding) && finding.severity === severity;
    const doubtful = findings.filter((finding) => !isProven(finding) && severityIfTrue(finding) === severity);
    if (doubtful.length === 0 || findings.filter(isProven).length + doubtful.length <= gate[key]) return [];
    const claims = count(doubtful.length, `${severity} claim`);
    return `${claims} could not be verified (${named(doubtful)}) and would exceed ${key}. Look at the code, then fix or \`council waive\`.`;
  });
}

/** The severity at which the finding would count if its failed citations held; null when that changes nothing. */
function severityIfTrue(finding: Finding): Severity | null {
  if (finding.status === 'unverified') return finding.severity;
  if (!counts(finding) && finding.status !== 'pre_existing') return null;
  const [worst] = currentSources(finding)
    .filter(({ evidence, seat }) => evidence.state === 'failed' && !hasWithdrawn(finding, seat))
    .map(({ severity }) => finding.triage.severity?.to ?? severity)
    .sort((a, b) => severityRank(a) - severityRank(b));
  if (!worst || (counts(finding) && severityRank(worst) >= severityRank(finding.severity))) return null;
  return worst;
}

function named(findings: Finding[]): string {
  const ids = findings.slice(0, MAX_NAMED).map(({ id }) => id);
  return ids.join(', ') + (findings.length > MAX_NAMED ? ', …' : '');
}
