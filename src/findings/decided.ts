import { isInGraveDoubt } from './blocking.ts';
import { counts, type Finding, isAccepted } from './finding.ts';

/** The user has dismissed it, or it counts and they have accepted or raised it. */
export function isDecided(finding: Finding): boolean {
  if (finding.triage.applied) return true;
  return finding.status === 'waived' || (counts(finding) && (isAccepted(finding) || finding.raisedBy !== undefined));
}

/** It weighs on the gate, and the user has not decided it. What the council has set aside needs no decision. */
export function awaitsDecision(finding: Finding): boolean {
  return !isDecided(finding) && (counts(finding) || isInGraveDoubt(finding));
}
