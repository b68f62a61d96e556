import type { Run } from '../../engine/run.ts';
import { type AuditRecord, readAudit } from '../../record/audit/audit.ts';
import type { RecordSite } from '../../record/journal.ts';
import type { Subject } from '../../subject/subject.ts';
import { type LabelHistory, labelHistoriesOf } from './ledger.ts';
import { isRailCheck } from './terms.ts';
import { pathsOf } from './tier.ts';

/** Brings a check up to the labels and the time of now. */
export async function refreshTerms(run: Run, { folders }: Pick<RecordSite, 'folders'>): Promise<void> {
  if (!isRailCheck(run.state)) return;
  const { subject, rules } = run.state;
  const dockets = labelHistoriesFor(subject, await readAudit(folders));
  run.emit({ type: 'amended', rules: { ...rules, workflow: { ...rules.workflow, dockets, asOf: run.world.now() } } });
}

/** An override that was given when nothing asked for an ADR, say during an outage, is no way round case B. */
export function dropUnbackedOverride(run: Run): void {
  const { override, decision } = run.state;
  if (override?.outcome !== 'pass' || override.adr || !decision?.needsAdr?.outcome) return;
  run.emit({ type: 'override-lapsed' });
  run.emit({ type: 'notice', text: 'The earlier override of this change names no ADR, so it does not lift case B.' });
}

export function labelHistoriesFor({ files }: Subject, records: readonly AuditRecord[]): LabelHistory[] {
  const paths = new Set(pathsOf(files));
  return [...labelHistoriesOf(records).values()].filter(({ mark }) => paths.has(mark.path ?? ''));
}
