import { join } from 'node:path';
import { CouncilError } from '../../common/errors.ts';
import type { Severity } from '../../common/severity.ts';
import { oneLine } from '../../common/text.ts';
import type { Folders } from '../../config/folders.ts';
import type { Outcome } from '../../engine/decision.ts';
import { outcomeOf } from '../../engine/queries.ts';
import type { Run } from '../../engine/run.ts';
import { reopenRun } from '../../engine/store/store.ts';
import { requireReason } from '../../engine/triage/apply.ts';
import { appendAudit } from '../../record/audit/audit.ts';
import { whoActs } from '../../record/identity.ts';
import type { RecordSite } from '../../record/journal.ts';
import { withLock } from '../../record/lock.ts';
import { type Blocking, blockingOf } from './blocking.ts';
import { decideRail } from './decide.ts';
import { checkEntry } from './entry.ts';
import type { Label } from './records.ts';
import {
  type CaseBFinding,
  type LabelEntry,
  type LabelHistory,
  labelHistoriesOf,
  labelOf,
  latestChecks,
  readRailRecords,
} from './records.ts';
import { dropUnbackedOverride, refreshTerms } from './refresh.ts';
import type { RailCheck } from './terms.ts';
import { isRailCheck } from './terms.ts';

export interface Labelling {
  label: Label;
  /** Without it, every case B finding of the run. */
  findings?: string[];
  reason?: string;
}

export interface Labelled extends Blocking {
  finding: string;
  title: string;
  severity: Severity;
}

/** Why a run has no case B finding to label, or not this one; null when it has. */
export function labelRefusal({ state }: Run, finding?: string): string | null {
  const sightings = isRailCheck(state) && state.status === 'finished' ? checkEntry(state).sightings : [];
  const ids = sightings.map((sighting) => sighting.finding);
  if (ids.length === 0) return `Run ${state.id} has no case B finding, and only those take a label.`;
  if (finding === undefined || ids.includes(finding)) return null;
  return `${oneLine(finding, 40)} is not a case B finding. In this run, ${ids.join(', ')} can be labelled.`;
}

/** Labels a stored check, and gives it as it then stands. */
export async function labelStored(
  id: string,
  asked: Labelling,
  surroundings: RecordSite,
): Promise<{ run: string; label: Label; outcome: Outcome; findings: Labelled[] }> {
  const stored = reopenRun(id, surroundings);
  try {
    const findings = await labelRun(stored.run, asked, surroundings.folders);
    return { run: stored.run.state.id, label: asked.label, outcome: outcomeOf(stored.run.state), findings };
  } finally {
    await stored.close();
  }
}

/** Audits the label, for all of the findings or for none, and decides the run again. */
export async function labelRun(run: Run, asked: Labelling, folders: Folders): Promise<Labelled[]> {
  const { world } = run;
  const refusal = (asked.findings ?? [undefined]).map((finding) => labelRefusal(run, finding)).find(Boolean);
  if (refusal || !isRailCheck(run.state)) {
    throw new CouncilError(refusal ?? '', `\`council show ${run.state.id}\` prints the run as it stands.`);
  }
  const check = run.state;
  const chosen = checkEntry(check).sightings.filter(({ finding }) => asked.findings?.includes(finding) ?? true);
  // Under a lock, so that two terminals cannot both take the one extension.
  await withLock(join(folders.stateFolder, 'labels.lock'), () => audit(check, chosen, asked, { folders, world }));

  await refreshTerms(run, { folders });
  run.emit({ type: 'decided', decision: decideRail(run.state) });
  dropUnbackedOverride(run);
  const decided = run.state;
  return chosen.map(({ finding, severity, mark }) => {
    const history = decided.rules.workflow.dockets.find((one) => one.mark.id === mark.id);
    return { finding, title: mark.title, severity, ...blockingOf(severity, history, decided) };
  });
}

async function audit(
  state: RailCheck,
  chosen: CaseBFinding[],
  { label, reason: typed }: Labelling,
  { folders, world }: RecordSite,
): Promise<void> {
  const reason = typed === undefined ? undefined : await requireReason(typed);
  const records = await readRailRecords(folders);
  const histories = labelHistoriesOf(records);
  for (const { finding, mark } of chosen) refuseRepeat(finding, label, histories.get(mark.id));
  // A check becomes case B late when the user waives the primary's veto.
  const known = latestChecks(records).find(({ run }) => run === state.id)?.sightings ?? [];
  if (chosen.some(({ mark }) => known.every((sighting) => sighting.mark.id !== mark.id))) {
    await appendAudit(folders, checkEntry(state), world);
  }
  const by = await whoActs(folders);
  for (const { finding, mark } of chosen) {
    const fingerprint = state.findings.find(({ id }) => id === finding)?.fingerprint;
    const entry: LabelEntry = {
      action: 'label',
      run: state.id,
      finding,
      fingerprint,
      mark: mark.id,
      label,
      by,
      reason,
    };
    await appendAudit(folders, entry, world);
  }
}

function refuseRepeat(finding: string, label: Label, history: LabelHistory | undefined): void {
  if (label === 'triage_pending' && history?.labels.some((earlier) => earlier.label === label)) {
    throw new CouncilError(`${finding} has had its one extension already.`, 'Label it fp or tp.');
  }
  if (label === 'retracted' && labelOf(history) === null) {
    throw new CouncilError(`${finding} has no label to retract.`, 'Label it fp, tp or triage_pending.');
  }
}
