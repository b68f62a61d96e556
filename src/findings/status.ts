import { isAtLeast, type Severity, severityRank } from '../common/severity.ts';
import { citedLines } from './code.ts';
import {
  counts,
  currentSources,
  type Evidence,
  type Finding,
  isOnUsersWord,
  isOutdated,
  isVerified,
  type Response,
  type Source,
  type Status,
} from './finding.ts';
import { hasFailedProof, isFixedByProof, isReproduced } from './proof-rules.ts';
import { settledSeverity } from './severity.ts';

const STRENGTH: Record<Evidence['state'], number> = { holds: 2, uncited: 2, outside: 1, failed: 0 };

/** Works out all that follows from a finding's sources, responses and triage. Unchanged, it is the same object. */
export function settle(finding: Finding): Finding {
  const sources = currentSources(finding);
  const [lead] = sources.toSorted(
    (a, b) => strengthOf(b.evidence) - strengthOf(a.evidence) || severityRank(a.severity) - severityRank(b.severity),
  );
  const worded = lead ? { ...finding, ...wordingOf(lead, sources) } : finding;
  const rated = { ...worded, severity: finding.triage.severity?.to ?? severityOf(worded) };
  const own = statusOf(rated);
  const status = finding.duplicateOf && counts({ ...rated, status: own }) ? 'duplicate' : own;
  const settled: Finding = { ...rated, status, history: historyOf(finding, status) };
  return Object.entries(settled).every(([key, value]) => finding[key as keyof Finding] === value) ? finding : settled;
}

export function strengthOf({ state }: Evidence): number {
  return STRENGTH[state];
}

/** Whether the seat's last word on the finding is to take it back. */
export function hasWithdrawn({ responses }: Finding, seat: string): boolean {
  return responses.findLast((response) => response.seat === seat)?.stance === 'withdraw';
}

/** Whether its seats can withdraw or lower it by themselves. A blocker that holds takes a ruling, since models give way. */
export function mayTakeBack(finding: Finding): boolean {
  return finding.evidence.state === 'failed' || hasFailedProof(finding) || !isAtLeast(finding.severity, 'high');
}

function wordingOf({ title, detail, dimension, fix, rubricId, evidence }: Source, sources: Source[]): Partial<Finding> {
  return {
    title,
    detail,
    dimension,
    evidence,
    fix: fix ?? sources.find((source) => source.fix)?.fix ?? null,
    rubricId: rubricId ?? sources.find((source) => source.rubricId && isVerified(source.evidence))?.rubricId ?? null,
  };
}

function severityOf(finding: Finding): Severity {
  if (finding.floor) return finding.floor.severity ?? 'critical';
  if (finding.raisedBy) return finding.sources[0]?.severity ?? finding.severity;
  const isLone = raisersOf(finding).length === 1;
  return settledSeverity(finding, (ruling) => Number(isLone && isBacked(ruling, finding)));
}

function statusOf(finding: Finding): Status {
  if (isFixedByProof(finding) || (finding.history === 'fixed' && isOutdated(finding))) return 'fixed';
  if (finding.triage.waiver?.pending === false) return 'waived';
  if (finding.triage.withdrawn) return 'withdrawn';
  if (finding.floor || isOnUsersWord(finding)) return 'standing';
  if (isReproduced(finding)) return isDisputedByMember(finding) ? 'disputed' : 'standing';

  const unverified = finding.evidence.state === 'failed';
  const raisers = raisersOf(finding);
  const withdrawals = raisers.filter((seat) => hasWithdrawn(finding, seat)).length;
  const disputed = withdrawals > 0 || isDisputedByMember(finding);
  const ruling = finding.responses.findLast(({ byChairman }) => byChairman);

  if (ruling?.stance === 'dispute') {
    const shielded = finding.severity === 'critical' && raisers.length > 1 && withdrawals === 0;
    const proven = !shielded && (disputed || citesOtherLines(ruling, finding));
    if (unverified ? ruling.reason.trim() : proven) return 'refuted';
  }
  if (withdrawals === raisers.length && mayTakeBack(finding)) return 'withdrawn';
  if (unverified) return 'unverified';
  if (finding.evidence.state === 'outside' && ruling?.stance !== 'agree') return 'pre_existing';
  return disputed ? 'disputed' : 'standing';
}

function historyOf({ history }: Finding, status: Status): Finding['history'] {
  if (history === null || history === 'new') return history;
  return status === 'fixed' || (status === 'refuted' && history === 'fixed') ? 'fixed' : 'open';
}

function raisersOf(finding: Finding): string[] {
  return [...new Set(currentSources(finding).map(({ seat }) => seat))];
}

/** A proven dispute lasts until its seat comes round to agreeing. */
function isDisputedByMember(finding: Finding): boolean {
  const disputing = new Set<string>();
  for (const response of finding.responses) {
    if (response.byChairman) continue;
    if (response.stance === 'agree') disputing.delete(response.seat);
    if (response.stance === 'dispute' && isBacked(response, finding)) disputing.add(response.seat);
  }
  return disputing.size > 0;
}

/** With nothing to cite, a reason takes the place of a citation. */
function isBacked({ evidence, reason }: Response, finding: Finding): boolean {
  return finding.evidence.state === 'uncited' ? reason.trim() !== '' : isVerified(evidence);
}

function citesOtherLines(ruling: Response, finding: Finding): boolean {
  if (!isBacked(ruling, finding)) return false;
  if (!ruling.evidence || !isVerified(ruling.evidence)) return true;
  const own = new Set(currentSources(finding).flatMap(({ evidence }) => placesOf(evidence)));
  return placesOf(ruling.evidence).some((place) => !own.has(place));
}

function placesOf(evidence: Evidence): string[] {
  return citedLines(evidence).map(({ mark, number }) => `${evidence.path}:${mark}${number}`);
}
