// Once a seat has raised a blocking finding, only a ruling, a fix or the user takes it away.

import { isAtLeast, type Severity, worstOf } from '../common/severity.ts';
import { currentSources, type Finding, isVerified, stands } from './finding.ts';
import { hasWithdrawn } from './status.ts';

/** A claim that does not count, though nothing has taken it away. */
export interface Doubt {
  /** `unruled`: it quotes code outside the change, and nobody has ruled on whether the change causes it. */
  cause: 'unverified' | 'unruled';
  /** At which it would count. */
  severity: Severity;
}

export function isGrave({ severity }: { severity: Severity }): boolean {
  return isAtLeast(severity, 'high');
}

/** Null when the finding is settled, or counts for all that is claimed. */
export function doubtOf(finding: Finding): Doubt | null {
  const { status, severity, triage } = finding;
  if (status === 'unverified') return { cause: 'unverified', severity };
  if (!stands(finding) && status !== 'pre_existing') return null;
  const unruled = status === 'pre_existing' && !isRuledOut(finding);
  const unproven = currentSources(finding)
    .filter(({ evidence, seat }) => evidence.state === 'failed' && !hasWithdrawn(finding, seat))
    .map((source) => triage.severity?.to ?? source.severity);
  const worst = worstOf(unproven);
  if (worst && (!isAtLeast(severity, worst) || !(unruled || stands(finding))))
    return { cause: 'unverified', severity: worst };
  return unruled ? { cause: 'unruled', severity } : null;
}

/** A critical or high finding whose quote holds outside the change, and on which nobody has ruled. */
export function awaitsRuling(finding: Finding): boolean {
  return finding.status === 'pre_existing' && isGrave(finding) && !isRuledOut(finding);
}

/** A critical or high finding whose quote holds, and which nothing has taken away. */
export function isOpenBlocker(finding: Finding): boolean {
  return (stands(finding) && isGrave(finding)) || awaitsRuling(finding);
}

/** A critical or high claim is made that neither counts nor has been taken away. */
export function isInGraveDoubt(finding: Finding): boolean {
  const doubt = doubtOf(finding);
  return doubt !== null && isGrave(doubt);
}

/** Silence and "unsure" are no ruling, and one from an earlier review lapses with the code that it cited. */
function isRuledOut({ responses }: Finding): boolean {
  const ruling = responses.findLast(({ byChairman }) => byChairman);
  if (ruling?.stance !== 'dispute') return false;
  return isVerified(ruling.evidence) || (ruling.reason.trim() !== '' && !(ruling.carried && ruling.evidence));
}

/** It stands, or might: nothing has taken it away. */
export function isOpen(finding: Finding): boolean {
  return stands(finding) || doubtOf(finding) !== null;
}
