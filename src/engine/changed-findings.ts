import { isAtLeast } from '../common/severity.ts';
import { foldDuplicates } from '../findings/duplicates.ts';
import type { Finding } from '../findings/finding.ts';
import { claimedSeverity } from '../findings/finding.ts';
import { lastNumber } from '../findings/identity.ts';
import { applyWaivers, type Waiver } from '../findings/waivers/waivers.ts';
import type { RunState } from './state.ts';

/** What an event must carry to turn the state's findings into `next`, with the stored waivers applied. */
export function changedFindings(state: RunState, next: readonly Finding[], waivers: Waiver[]): Finding[] {
  const known = new Set(state.findings);
  const changed = pastRetiredIds(state, next).filter((finding) => !known.has(finding));
  // The user may have dismissed one since the waivers were read. That holds unless it has grown graver.
  const steps = state.actions.flatMap((action) =>
    action.type === 'dismiss' ? [action, ...(action.duplicates ?? [])] : [],
  );
  const dismissed = new Set(steps.map(({ finding }) => finding));
  const isAsDismissed = (finding: Finding): boolean =>
    dismissed.has(finding.id) &&
    state.findings.some((old) => old.id === finding.id && isAtLeast(claimedSeverity(old), claimedSeverity(finding)));
  const waived = applyWaivers(changed, waivers, state.subject);
  return withFolds(
    state,
    changed.map((finding, index) => (isAsDismissed(finding) ? finding : (waived[index] ?? finding))),
  );
}

/** The changed findings, and any other that they fold or unfold. */
export function withFolds({ findings }: RunState, changed: readonly Finding[]): Finding[] {
  const known = new Set(findings);
  const all = new Map([...findings, ...changed].map((finding) => [finding.id, finding]));
  return foldDuplicates([...all.values()]).filter((finding) => !known.has(finding));
}

/** Moves the numbers of the new findings past any that an undone finding had. */
function pastRetiredIds({ findings, retiredIds = [] }: RunState, next: readonly Finding[]): readonly Finding[] {
  const last = lastNumber(findings.map(({ id }) => id));
  const shift = lastNumber(retiredIds) - last;
  if (shift <= 0) return next;
  return next.map((one) => (lastNumber([one.id]) > last ? { ...one, id: `F${lastNumber([one.id]) + shift}` } : one));
}
