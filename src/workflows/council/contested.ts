import { blindOpinions } from '../../engine/queries.ts';
import type { RunState } from '../../engine/state.ts';
import { isInGraveDoubt } from '../../findings/blocking.ts';
import type { Finding } from '../../findings/finding.ts';
import { currentSources, isOnUsersWord, supporters } from '../../findings/finding.ts';
import { hasFailedProof } from '../../findings/proof-rules.ts';
import { choicesOf } from './choices.ts';
import { limitOn } from './limits.ts';
import { openGaps } from './scores.ts';

/** Whether debate could change what becomes of a finding. */
export function isContested(finding: Finding, state: RunState): boolean {
  const { floor, status, history } = finding;
  if (floor || isOnUsersWord(finding) || status === 'fixed' || status === 'waived') return false;
  if (status === 'disputed' || isInGraveDoubt(finding) || hasFailedProof(finding)) return true;
  // The last review has debated it.
  if (history === 'open') return false;
  const sources = currentSources(finding);
  const raisers = supporters(finding);
  const readers = blindOpinions(state).filter(({ shard }) => sources.some((source) => source.shard === shard));
  return (
    status === 'pre_existing' ||
    sources.some(({ evidence }) => evidence.state === 'failed') ||
    readers.some(({ participant }) => !raisers.includes(participant)) ||
    new Set(sources.map(({ severity }) => limitOn(severity, state.rules.gate))).size > 1
  );
}

/** Whether the members differ, or a check has found fault with what they said. */
export function hasContest(state: RunState): boolean {
  const isSplit = choicesOf(state)?.split ?? false;
  return isSplit || state.findings.some((finding) => isContested(finding, state)) || openGaps(state).length > 0;
}
