import type { Desk } from '../engine/desk.ts';
import { waiversOf } from '../engine/floor.ts';
import { type StoredRun, startRun } from '../engine/store.ts';
import { standingOverride } from '../engine/triage.ts';
import type { Venue } from '../engine/venue.ts';
import { carryFindings } from '../findings/carry.ts';
import { createChecker } from '../findings/evidence.ts';
import type { Finding } from '../findings/finding.ts';
import { applyWaivers } from '../findings/waivers.ts';
import { copyDiscussion } from './again.ts';
import type { Plan } from './plan.ts';

/** Starts a planned council's record, with whatever it takes over from an earlier run. */
export async function openRun(plan: Plan, venue: Venue, desk: Desk): Promise<StoredRun> {
  const { start, participants, earlier } = plan;
  const reused = start.lineage?.kind === 'reused' ? earlier : null;
  if (!reused && start.shards.length > 0) {
    for (const { seat, role } of participants) if (role === 'member') venue.bench.seat(seat).warm();
  }
  // A waivers file that cannot be read stops the run here, before it has cost anything.
  const [waivers, inherited, override] = await Promise.all([
    waiversOf(start, venue),
    inheritedFindings(plan, desk),
    standingOverride(venue.place, start),
  ]);

  const stored = await startRun(start, venue);
  const { run } = stored;
  if (reused) copyDiscussion(reused, run);
  else run.emit({ type: 'seated', participants });
  for (const text of plan.notes) run.emit({ type: 'notice', text });
  if (inherited.length > 0) run.emit({ type: 'findings', findings: applyWaivers(inherited, waivers, start.subject) });
  if (override) run.emit({ type: 'acted', action: { type: 'override', override, before: null }, findings: [] });
  return stored;
}

async function inheritedFindings({ start, earlier }: Plan, desk: Desk): Promise<Finding[]> {
  const findings = earlier?.state.findings ?? [];
  // The commands run again, and may pass this time.
  if (start.lineage?.kind !== 'incremental') return findings.filter(({ floor }) => floor?.check !== 'command');
  return carryFindings(findings, createChecker(start.subject, await desk.workspaceOf(start.subject)));
}
