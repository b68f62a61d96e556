import { CouncilError } from '../../common/errors.ts';
import { oneLine } from '../../common/text.ts';
import type { Folders } from '../../config/folders.ts';
import type { Finding, Triage } from '../../findings/finding.ts';
import { stands, withDuplicates } from '../../findings/finding.ts';
import { removeWaiver, saveWaiver } from '../../findings/waivers/file.ts';
import { waiverFor } from '../../findings/waivers/waivers.ts';
import { appendAudit } from '../../record/audit/audit.ts';
import { whoActs } from '../../record/identity.ts';
import { maskSecrets } from '../../subject/secrets/scan.ts';
import type { Decision, Override } from '../decision.ts';
import type { Action } from '../events.ts';
import type { FindingIntent, TriageIntent } from '../intents.ts';
import { latestActions, outcomeOf } from '../queries.ts';
import type { Run } from '../run.ts';
import type { RunState } from '../state.ts';
import { applySuggestion, withFileEdit } from '../suggestion/suggestion.ts';
import type { Act } from './act.ts';
import { changeOf, entryFor, findingOf, unaccepted, withTriages } from './act.ts';
import { readAdr, requireAdr } from './adr.ts';
import { inOrder } from './order.ts';
import { setStandingOverride } from './override.ts';
import { raiseFinding } from './raise.ts';
import { triageRefusal } from './refusal.ts';
import { reopenFinding } from './reopen.ts';
import { editWaivers } from './waiver.ts';

export { standingOverride } from './override.ts';
export { triageRefusal };

export interface TriageOptions {
  folders: Folders;
  decide: (state: RunState) => Decision;
}

type Decided = Exclude<FindingIntent, { type: 'reopen' | 'apply' }>;

/** Records the user's word and decides again. A word that cannot be audited changes nothing. */
export function applyTriage(run: Run, intent: TriageIntent, options: TriageOptions): Promise<void> {
  return inOrder(run, () => apply(run, intent, options));
}

/** A typed reason as it is stored: one line, with secrets masked. */
export async function requireReason(typed: string): Promise<string> {
  const reason = oneLine(await maskSecrets(typed));
  if (/[\p{L}\p{N}\p{S}\p{P}]/u.test(reason)) return reason;
  throw new CouncilError('The reason is empty.', 'Say why: the reason goes into the audit chain.');
}

async function apply(run: Run, asked: TriageIntent, { folders, decide }: TriageOptions): Promise<void> {
  const refusal = triageRefusal(run.state, asked);
  if (refusal) throw new CouncilError(refusal, `\`council show ${run.state.id}\` prints the run as it stands.`);
  const intent = await masked(asked);
  const adr = await readAdr(folders, 'adr' in intent ? intent.adr : undefined);
  requireAdr(run.state, decide(run.state), intent);
  const by = await whoActs(folders);
  const entry = { action: intent.type, run: run.state.id, by, ...('reason' in intent && { reason: intent.reason }) };
  const act: Act = {
    run,
    folders,
    by,
    adr,
    audit: (details) => appendAudit(folders, { ...entry, adr, ...details }, run.world),
  };

  if (intent.type === 'undo') for (const _action of latestActions(run.state)) await undo(act);
  else if (intent.type === 'override') {
    const override = { outcome: intent.outcome, reason: intent.reason, by, ...(adr && { adr }) };
    await changeOverride(act, override);
    run.emit({ type: 'acted', action: { type: 'override', override, before: run.state.override }, findings: [] });
  } else if (intent.type === 'raise') await raiseFinding(act, intent);
  else if (intent.type === 'reopen') await reopenFinding(act, findingOf(run, intent.finding), intent.joinsLast);
  else if (intent.type === 'apply') await applySuggestion(act, findingOf(run, intent.finding), intent.shown);
  else await triageFinding(act, intent);
  if (run.state.decision) run.emit({ type: 'decided', decision: decide(run.state) });
}

async function masked(intent: TriageIntent): Promise<TriageIntent> {
  if ('reason' in intent) return { ...intent, reason: await requireReason(intent.reason) };
  return intent.type === 'accept' && intent.note ? { ...intent, note: await maskSecrets(intent.note.trim()) } : intent;
}

/** A dismissal or a severity is for the defect, and so for the findings that are folded into this one. */
async function triageFinding(act: Act, intent: Decided): Promise<void> {
  const { run } = act;
  const finding = findingOf(run, intent.finding);
  if (intent.type === 'severity' && intent.severity === finding.severity) {
    throw new CouncilError(`${finding.id} is ${finding.severity} already.`, 'Choose another severity.');
  }
  const covered = intent.type === 'accept' ? [finding] : withDuplicates([finding], run.state.findings);
  const triages = new Map<string, Triage>();
  for (const one of covered) triages.set(one.id, await recordWord(act, intent, one));
  const duplicates = covered.slice(1).map(({ id, triage }) => ({ finding: id, before: triage }));
  const action: Action = { ...intent, before: finding.triage, ...(duplicates.length > 0 && { duplicates }) };
  run.emit({ type: 'acted', action, findings: withTriages(run, triages) });
}

async function recordWord(act: Act, intent: Decided, finding: Finding): Promise<Triage> {
  const { run, folders, by, adr } = act;
  if (intent.type !== 'dismiss') {
    const triage =
      intent.type === 'accept'
        ? accepted(finding, intent.note)
        : { ...finding.triage, severity: { to: intent.severity, reason: intent.reason } };
    await act.audit(changeOf(run, finding.id, new Map([[finding.id, triage]])));
    return triage;
  }
  const waiver = waiverFor(finding, run.state.subject, { reason: intent.reason, by, at: run.world.now(), adr });
  const triage = {
    ...unaccepted(finding.triage),
    waiver: { id: waiver.id, reason: waiver.reason, by, pending: false, ...(adr && { adr }) },
  };
  await editWaivers(
    folders,
    (root) => saveWaiver(root, waiver),
    () => act.audit(changeOf(run, finding.id, new Map([[finding.id, triage]]))),
  );
  return triage;
}

function accepted(finding: Finding, note: string | undefined): Triage {
  const { withdrawn: _withdrawn, ...triage } = finding.triage;
  const overrules = !stands(finding) && !finding.raisedBy && { overrules: finding.status };
  return { ...triage, accepted: true, ...(note && { note }), ...overrules };
}

async function undo(act: Act): Promise<void> {
  const { run, folders } = act;
  const action = run.state.actions.at(-1);
  if (!action) return;
  const undoing: Act = { ...act, audit: (details) => act.audit({ undoes: action.type, ...details }) };
  if (action.type === 'override') {
    await changeOverride(undoing, action.before);
    return run.emit({ type: 'undone', findings: [] });
  }
  if (action.type === 'raise') {
    const finding = findingOf(run, action.finding);
    await undoing.audit(entryFor(finding, { ...finding, status: 'withdrawn' }));
    return run.emit({ type: 'undone', findings: [] });
  }
  const triages = new Map([action, ...(action.duplicates ?? [])].map(({ finding, before }) => [finding, before]));
  for (const [id, before] of triages) {
    const finding = findingOf(run, id);
    const audit = (): Promise<void> => withFileEdit(act, id, triages, () => undoing.audit(changeOf(run, id, triages)));
    const added = finding.triage.waiver?.id;
    if (action.type === 'dismiss' && added && (added !== before.waiver?.id || finding.triage.waiver?.adr)) {
      await editWaivers(folders, (root) => removeWaiver(root, added), audit);
    } else if (action.type === 'reopen') {
      const removed = action.waivers.find(({ id }) => id === before.waiver?.id);
      await editWaivers(folders, async (root) => removed && saveWaiver(root, removed), audit);
    } else await audit();
  }
  run.emit({ type: 'undone', findings: withTriages(run, triages) });
}

async function changeOverride({ run, folders, audit }: Act, override: Override | null): Promise<void> {
  const { state } = run;
  await audit({
    subject: state.subject.description,
    subject_id: state.subject.id,
    computed: state.decision?.outcome ?? null,
    before: { outcome: outcomeOf(state) },
    after: { outcome: override?.outcome ?? state.decision?.outcome ?? null },
  });
  await setStandingOverride(folders, state, override);
}
