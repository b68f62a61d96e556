import { oneLine } from '../../common/text.ts';
import type { TriageIntent } from '../intents.ts';
import type { RunState } from '../state.ts';

/** Why the intent cannot be carried out now, or null. It ignores what the user has yet to type. */
export function triageRefusal(state: RunState, intent: TriageIntent): string | null {
  if (intent.type === 'undo') return state.actions.length > 0 ? null : 'There is nothing to undo.';
  if (intent.type === 'override') return state.decision ? null : 'The run has no outcome to override yet.';
  const finding = state.findings.find(({ id }) => id === intent.finding);
  if (!finding) return `Run ${state.id} has no finding ${oneLine(intent.finding, 40)}.`;
  if (finding.status === 'fixed') return `${finding.id} is fixed already.`;
  const lacksAdr = state.decision?.needsAdr?.findings.includes(finding.id) && intent.type === 'dismiss';
  if (finding.status === 'waived' && !lacksAdr) return `${finding.id} is dismissed already.`;
  return intent.type === 'accept' && finding.triage.accepted ? `${finding.id} is accepted already.` : null;
}
