import { CouncilError } from '../../common/errors.ts';
import type { Stage } from '../events.ts';
import type { Intent } from '../intents.ts';
import { proofRefusal } from '../proofs/requests.ts';
import { blindOpinions, turnsOf } from '../queries.ts';
import type { RunState } from '../state.ts';
import { triageRefusal } from '../triage/apply.ts';

/** Why a review cannot carry out an intent now, or null. `busy` says whether this process is working on the run. */
export function refusalOf(state: RunState, intent: Intent, busy: boolean): string | null {
  if (intent.type === 'round') {
    if (intent.finding !== null && !state.findings.some(({ id }) => id === intent.finding)) {
      return `This run has no finding ${intent.finding}.`;
    }
    const hasOpinions = blindOpinions(state).length > 0 || state.lineage !== null;
    return hasOpinions ? null : 'No member has given an opinion yet, so there is nothing to ask about.';
  }
  if (intent.type === 'prove') return proofRefusal(state, intent.findings);
  if (intent.type !== 'stop' && intent.type !== 'retry') return triageRefusal(state, intent);

  const participant = state.participants.find(({ id }) => id === intent.participant);
  if (!participant) return `${intent.participant} is not a seat in this review.`;
  const { id, label, replacedBy } = participant;
  if (replacedBy !== null) return `${label} has handed its role to ${replacedBy}.`;
  const isSpeaking = busy && turnsOf(state, id).some(({ status }) => status === 'running');
  if (intent.type === 'stop') return isSpeaking ? null : `${label} is not working on anything.`;
  if (isSpeaking) return `${label} is still working.`;
  return unfinishedStage(state, id) ? null : `${label} has no failed turn to retry.`;
}

/** The earliest stage in which a participant still owes an answer that matters. */
export function unfinishedStage(state: RunState, participant: string): Stage | null {
  const turns = turnsOf(state, participant);
  // A later round has overtaken a failed rebuttal or synthesis, but a missing opinion always leaves a hole.
  const owed = turns.find(
    ({ status, round }) => status !== 'answered' && (round === 0 || !turns.some((later) => later.round > round)),
  );
  const stage = owed && state.stages[owed.stageIndex];
  if (!stage) return null;
  const { ended: _ended, ...again } = stage;
  return { ...again, only: [participant] };
}

export const FROM_A_FILE = 'This run was opened from a file, so no seat can work on it.';

/** Whatever a seat added to a file's claims could be reused as if it had all been reviewed here. */
export function refuseImported({ id, imported }: RunState): void {
  if (imported)
    throw new CouncilError(FROM_A_FILE, `\`council open ${id}\` triages it, and \`council\` reviews the change here.`);
}
