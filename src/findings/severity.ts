import { SEVERITIES, type Severity, severityRank, worstOf } from '../common/severity.ts';
import { currentSources, type Finding, type Response } from './finding.ts';

export type Rating = Pick<Response, 'seat' | 'round' | 'carried'> & {
  severity: Severity;
  /** From a member who holds that the finding is real. */
  upholds: boolean;
};

/** What the members have said of a finding's severity: in raising it, and in their last response that names one. */
export function memberRatings(finding: Finding): Rating[] {
  const sources = currentSources(finding);
  const proven = sources.filter(({ evidence }) => evidence.state !== 'failed');
  const raised = (proven.length > 0 ? proven : sources).map(
    ({ seat, round, carried, severity }): Rating => ({
      seat,
      round,
      severity,
      upholds: true,
      ...(carried && { carried: true }),
    }),
  );
  const responded = finding.responses.flatMap(({ seat, round, carried, severity, stance, byChairman }) =>
    severity && !byChairman ? { seat, round, carried, severity, upholds: stance === 'agree' } : [],
  );
  return [...raised, ...new Map(responded.map((rating) => [rating.seat, rating])).values()];
}

/**
 * The highest rating stands until the chairman settles on one within the members' range. With `reach`, a ruling may go
 * that many steps beyond the range. A rating that comes after the ruling has not been ruled on.
 */
export function settledSeverity(finding: Finding, reachOf: (ruling: Response) => number): Severity {
  const ratings = memberRatings(finding);
  const upheld = ratings.filter(({ upholds }) => upholds);
  const ruling = finding.responses.findLast(({ byChairman, severity }) => byChairman && severity);
  if (!ruling?.severity) return worstOf(upheld.map(({ severity }) => severity)) ?? finding.severity;
  const ranks = ratings.map(({ severity }) => severityRank(severity));
  const [worst, least] = [Math.min(...ranks) - reachOf(ruling), Math.max(...ranks) + reachOf(ruling)];
  const ruled = SEVERITIES[Math.min(Math.max(severityRank(ruling.severity), worst), least)] ?? finding.severity;
  const later = upheld.filter(({ carried, round }) => !carried && (ruling.carried || round > ruling.round));
  return worstOf([ruled, ...later.map(({ severity }) => severity)]) ?? ruled;
}
