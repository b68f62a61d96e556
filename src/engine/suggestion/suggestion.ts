import { structuredPatch } from 'diff';
import { CouncilError } from '../../common/errors.ts';
import { digest } from '../../common/hash.ts';
import type { Folders } from '../../config/folders.ts';
import type { AppliedFix, Finding, Triage } from '../../findings/finding.ts';
import { isVerified } from '../../findings/finding.ts';
import { countLines } from '../../subject/hunks.ts';
import { maskFile } from '../../subject/secrets/scan.ts';
import { withSecretsOf } from '../../subject/secrets/scope.ts';
import type { SubjectFile } from '../../subject/subject.ts';
import { replacedLines, replacementOf } from '../replacement.ts';
import type { RunState } from '../state.ts';
import { type Act, changeOf, findingOf, withTriages } from '../triage/act.ts';
import { type FileEdit, planEdit } from './edit.ts';

const LINES_AROUND = 2;

/** What applying a finding's fix would do to the working file as it is now. */
export interface Suggestion {
  file: SubjectFile;
  /** Names the fix, so that one which a seat has reworded meanwhile is not applied unread. */
  digest: string;
}

/** Why a finding's fix cannot be applied, as far as the run tells. */
export function suggestionRefusal(finding: Finding, state: RunState): string | null {
  const { id, fix, triage } = finding;
  if (triage.applied) return `The fix of ${id} is applied already.`;
  if (!fix) return `${id} has no suggested fix.`;
  if (state.imported) return 'A result file does not say whether a fix is exact, so make it in your editor.';
  return exactFix(finding, state) ? null : `The fix of ${id} is no exact replacement of its lines.`;
}

export async function previewSuggestion(finding: Finding, state: RunState, folders: Folders): Promise<Suggestion> {
  const { fix, edit } = await planSuggestion(finding, state, folders);
  const { path } = fix;
  const lines = (await withSecretsOf(state.subject, () => maskFile(edit.lines.join('\n'), path))).split('\n');
  const [first, end] = [Math.max(0, edit.start - LINES_AROUND), edit.start + fix.removed.length];
  const [above, below] = [lines.slice(first, edit.start), lines.slice(end, end + LINES_AROUND)];
  const side = (own: string[]): string => [...above, ...own, ...below, ''].join('\n');
  const hunks = structuredPatch('', '', side(fix.removed), side(fix.added), '', '', { context: Infinity }).hunks.map(
    ({ lines }) => ({ oldStart: first + 1, newStart: first + 1, heading: '', lines }),
  );
  const file = { path, oldPath: null, modeChanged: false, binary: false, skipped: null, digest: digest(hunks) };
  return { file: { ...file, status: 'modified', hunks, ...countLines(hunks) }, digest: digest(fix) };
}

export async function applySuggestion(act: Act, finding: Finding, shown?: string): Promise<void> {
  const { run, folders } = act;
  const { fix, edit } = await planSuggestion(finding, run.state, folders);
  if (shown !== undefined && shown !== digest(fix))
    throw new CouncilError(`A seat has changed the fix of ${finding.id} meanwhile.`, 'Read it again.');
  const applied = { ...fix, removed: edit.removed, added: edit.added };
  const triages = new Map([[finding.id, { ...finding.triage, applied }]]);
  await edit.make(() => act.audit({ ...changeOf(run, finding.id, triages), line: edit.start + 1 }));
  const action = { type: 'apply', finding: finding.id, before: finding.triage } as const;
  run.emit({ type: 'acted', action, findings: withTriages(run, triages) });
}

/** Has `audit` record a change of triage, together with the edit that it means when a fix comes or goes with it. */
export async function withFileEdit(
  act: Act,
  id: string,
  triages: Map<string, Triage>,
  audit: () => Promise<void>,
): Promise<void> {
  const finding = findingOf(act.run, id);
  const next = triages.get(id) ?? finding.triage;
  const fix = next.applied ?? finding.triage.applied;
  if (!fix || (next.applied && finding.triage.applied)) return audit();
  const site = { folders: act.folders, subject: act.run.state.subject, finding };
  await (await planEdit(fix, next.applied ? 'apply' : 'revert', site)).make(audit);
}

async function planSuggestion(
  finding: Finding,
  state: RunState,
  folders: Folders,
): Promise<{ fix: AppliedFix; edit: FileEdit }> {
  const fix = exactFix(finding, state);
  if (!fix) throw new CouncilError(`${finding.id} has no exact fix.`, 'Make the fix in your editor.');
  const edit = await planEdit(fix, 'apply', { folders, subject: state.subject, finding });
  if (!edit.isMade) return { fix, edit };
  throw new CouncilError(`Your file has the fix of ${finding.id} already.`, 'Review the change again.');
}

function exactFix(finding: Finding, state: RunState): AppliedFix | null {
  const { evidence } = finding;
  const { path, line, endLine } = evidence;
  const code = isVerified(evidence) ? replacementOf(finding, state) : null;
  const removed = replacedLines(evidence);
  // A quote may skip lines that the excerpt lacks, and those could hold anything.
  if (code === null || path === null || line === null || removed.length !== (endLine ?? line) - line + 1) return null;
  return { path, line, removed, added: code === '' ? [] : code.replace(/\n$/, '').split('\n') };
}
