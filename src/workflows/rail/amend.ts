import type { Folders } from '../../config/folders.ts';
import type { Run } from '../../engine/run.ts';
import { type AuditRecord, readAudit } from '../../record/audit/audit.ts';
import type { Subject } from '../../subject/subject.ts';
import { type Docket, docketsOf } from './ledger.ts';
import { type Terms, termsOf } from './terms.ts';
import { pathsOf } from './tier.ts';

/** Brings a run up to the labels and the time of now. */
export async function refreshTerms(run: Run, folders: Folders): Promise<void> {
  const dockets = docketsFor(run.state.subject, await readAudit(folders));
  const workflow: Terms = { ...termsOf(run.state), dockets, asOf: run.world.now() };
  run.emit({ type: 'amended', rules: { ...run.state.rules, workflow } });
}

/** An override that was given when nothing asked for an ADR, say during an outage, is no way round case B. */
export function dropUnbackedOverride(run: Run): void {
  const { override, decision } = run.state;
  if (override?.outcome !== 'pass' || override.adr || !decision?.needsAdr?.outcome) return;
  run.emit({ type: 'override-lapsed' });
  run.emit({ type: 'notice', text: 'The earlier override of this change names no ADR, so it does not lift case B.' });
}

export function docketsFor({ files }: Subject, records: readonly AuditRecord[]): Docket[] {
  const paths = new Set(pathsOf(files));
  return [...docketsOf(records).values()].filter(({ mark }) => paths.has(mark.path ?? ''));
}
