import type { Run } from '../../engine/run.ts';
import { type AuditRecord } from '../../record/audit/audit.ts';
import type { RecordSite } from '../../record/journal.ts';
import type { Subject } from '../../subject/subject.ts';
import { earlierCriticalsIn } from './criticals.ts';
import { type LabelHistory, labelHistoriesOf, readRailRecords } from './records.ts';
import type { RailTerms } from './terms.ts';
import { isRailCheck } from './terms.ts';
import { pathsOf } from './tier.ts';

/** Brings a check up to the labels, the dismissals and the time of now. */
export async function refreshTerms(run: Run, { folders }: Pick<RecordSite, 'folders'>): Promise<void> {
  if (!isRailCheck(run.state)) return;
  const { subject, rules } = run.state;
  const records = await readRailRecords(folders);
  const open = new Set(earlierCriticalsIn(subject, records).map(({ fingerprint }) => fingerprint));
  const workflow: RailTerms = {
    ...rules.workflow,
    dockets: labelHistoriesFor(subject, records),
    earlierCriticals: rules.workflow.earlierCriticals?.filter(({ fingerprint }) => open.has(fingerprint)),
    asOf: run.world.now(),
  };
  run.emit({ type: 'amended', rules: { ...rules, workflow } });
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
