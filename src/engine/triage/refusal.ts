import { oneLine } from '../../common/text.ts';
import { counts } from '../../findings/finding.ts';
import type { RaiseIntent, TriageIntent } from '../intents.ts';
import type { RunState } from '../state.ts';
import { suggestionRefusal } from '../suggestion/suggestion.ts';
import { wordOn } from './reopen.ts';

/** Why the intent cannot be carried out now, or null. It ignores what the user has yet to type. */
export function triageRefusal(state: RunState, intent: TriageIntent): string | null {
  if (intent.type === 'undo') return state.actions.length > 0 ? null : 'There is nothing to undo.';
  if (intent.type === 'override') return state.decision ? null : 'The run has no outcome to override yet.';
  if (intent.type === 'raise') return raiseRefusal(state, intent);
  const finding = state.findings.find(({ id }) => id === intent.finding);
  if (!finding) return `Run ${state.id} has no finding ${oneLine(intent.finding, 40)}.`;
  if (finding.status === 'fixed') return `${finding.id} is fixed already.`;
  if (intent.type === 'reopen') return wordOn(finding) ? null : `You have decided nothing about ${finding.id}.`;
  if (intent.type === 'apply') return suggestionRefusal(finding, state);
  const lacksAdr = state.decision?.needsAdr?.findings.includes(finding.id) && intent.type === 'dismiss';
  if (finding.status === 'waived' && !lacksAdr) return `${finding.id} is dismissed already.`;
  const addsNothing = intent.type === 'accept' && intent.note === undefined && finding.triage.accepted;
  return addsNothing && counts(finding) ? `${finding.id} is accepted already.` : null;
}

function raiseRefusal({ subject }: RunState, { path, line, endLine }: RaiseIntent): string | null {
  if (!subject.files.some((file) => file.path === path)) return `${oneLine(path, 200)} is not a file under review.`;
  const isRange = Number.isInteger(line) && Number.isInteger(endLine) && line >= 1 && endLine >= line;
  return isRange ? null : `Lines ${line} to ${endLine} are no range.`;
}
