import { CouncilError } from '../../common/errors.ts';
import { oneLine } from '../../common/text.ts';
import type { Folders } from '../../config/folders.ts';
import type { Adr, Finding, Triage } from '../../findings/finding.ts';
import { withDuplicates } from '../../findings/finding.ts';
import { settle } from '../../findings/status.ts';
import { removeWaiver, saveWaiver } from '../../findings/waivers/file.ts';
import { waiverFor } from '../../findings/waivers/waivers.ts';
import { appendAudit } from '../../record/audit/audit.ts';
import { whoActs } from '../../record/identity.ts';
import { maskSecrets } from '../../subject/secrets/scan.ts';
import { withFolds } from '../changed-findings.ts';
import type { Decision, Override } from '../decision.ts';
import type { Action } from '../events.ts';
import type { TriageIntent } from '../intents.ts';
import { outcomeOf } from '../queries.ts';
import type { Run } from '../run.ts';
import type { RunState } from '../state.ts';
import { readAdr, requireAdr } from './adr.ts';
import { setStandingOverride } from './override.ts';
import { triageRefusal } from './refusal.ts';
import { editWaivers } from './waiver.ts';

export { standingOverride } from './override.ts';
export { triageRefusal };

export interface TriageOptions {
  folders: Folders;
  decide: (state: RunState) => Decision;
}

interface Act {
  run: Run;
  folders: Folders;
  by: string;
  adr: Adr | undefined;
  audit: (details: Record<string, unknown>) => Promise<void>;
}

type FindingIntent = Extract<TriageIntent, { finding: string }>;

const queues = new WeakMap<Run, Promise<unknown>>();

/** Records the user's word and decides again. A word that cannot be audited changes nothing. */
export function applyTriage(run: Run, intent: TriageIntent, options: TriageOptions): Promise<void> {
  // Keys can come faster than the disk: each intent sees what the one before it did.
  const applied = (queues.get(run) ?? Promise.resolve()).then(() => apply(run, intent, options));
  queues.set(run, Promise.allSettled([applied]));
  return applied;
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
  const intent = 'reason' in asked ? { ...asked, reason: await requireReason(asked.reason) } : asked;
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

  if (intent.type === 'undo') await undo(act);
  else if (intent.type === 'override') {
    const override = { outcome: intent.outcome, reason: intent.reason, by, ...(adr && { adr }) };
    await changeOverride(act, override);
    run.emit({ type: 'acted', action: { type: 'override', override, before: run.state.override }, findings: [] });
  } else await triageFinding(act, intent);
  if (run.state.decision) run.emit({ type: 'decided', decision: decide(run.state) });
}

/** A dismissal or a severity is for the defect, and so for the findings that are folded into this one. */
async function triageFinding(act: Act, intent: FindingIntent): Promise<void> {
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

async function recordWord(act: Act, intent: FindingIntent, finding: Finding): Promise<Triage> {
  const { run, folders, by, adr } = act;
  if (intent.type !== 'dismiss') {
    const change =
      intent.type === 'accept' ? { accepted: true } : { severity: { to: intent.severity, reason: intent.reason } };
    const triage = { ...finding.triage, ...change };
    await act.audit(changeOf(finding, triage));
    return triage;
  }
  const waiver = waiverFor(finding, run.state.subject, { reason: intent.reason, by, at: run.world.now(), adr });
  const triage = {
    ...finding.triage,
    accepted: false,
    waiver: { id: waiver.id, reason: waiver.reason, by, pending: false, ...(adr && { adr }) },
  };
  await editWaivers(
    folders,
    (root) => saveWaiver(root, waiver),
    () => act.audit(changeOf(finding, triage)),
  );
  return triage;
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
  const triages = new Map([action, ...(action.duplicates ?? [])].map(({ finding, before }) => [finding, before]));
  for (const [id, before] of triages) {
    const finding = findingOf(run, id);
    const audit = (): Promise<void> => undoing.audit(changeOf(finding, before));
    const added = finding.triage.waiver?.id;
    if (action.type === 'dismiss' && added && (added !== before.waiver?.id || finding.triage.waiver?.adr)) {
      await editWaivers(folders, (root) => removeWaiver(root, added), audit);
    } else await audit();
  }
  run.emit({ type: 'undone', findings: withTriages(run, triages) });
}

/** The findings are looked up again, as the debate may have moved them on while the disk was busy. */
function withTriages(run: Run, triages: Map<string, Triage>): Finding[] {
  return withFolds(
    run.state,
    [...triages].map(([id, triage]) => settle({ ...findingOf(run, id), triage })),
  );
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

function changeOf(finding: Finding, triage: Triage): Record<string, unknown> {
  const view = ({ status, severity, triage }: Finding): object => ({ status, severity, accepted: triage.accepted });
  const { id, fingerprint, title, evidence } = finding;
  return {
    finding: id,
    fingerprint,
    title,
    path: evidence.path,
    before: view(finding),
    after: view(settle({ ...finding, triage })),
  };
}

function findingOf(run: Run, id: string): Finding {
  const finding = run.state.findings.find((candidate) => candidate.id === id);
  if (!finding) throw new Error(`A run never loses a finding, yet ${id} is gone.`);
  return finding;
}
