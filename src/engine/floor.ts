import { addFloorHits } from '../findings/floor-findings.ts';
import { loadWaivers, type Waiver } from '../findings/waivers.ts';
import { seatKeyNames } from '../subject/check-command-environment.ts';
import type { FloorCheck } from '../subject/subject.ts';
import { changedFindings } from './changed-findings.ts';
import type { RunStart } from './events.ts';
import type { Run } from './run.ts';
import type { Venue } from './venue.ts';

/** The waivers that apply to a run, as they stand now. */
export function waiversOf({ subject, rules }: RunStart, { place }: Venue): Promise<Waiver[]> {
  return loadWaivers({ place, subject, gate: rules.ci, acceptNew: rules.acceptNewWaivers });
}

/** Records floor checks, and their hits as findings. */
export async function recordChecks(run: Run, venue: Venue, checks: FloorCheck[]): Promise<void> {
  if (checks.length === 0) return;
  const hits = checks.flatMap((check) => check.hits);
  const waivers = hits.length > 0 ? await waiversOf(run.state, venue) : [];
  const findings = changedFindings(run.state, addFloorHits(run.state.findings, hits), waivers);
  run.emit({ type: 'checked', checks, findings });
}

/** Runs the `done_when` commands that have no result yet. */
export async function checkDoneWhen(run: Run, venue: Venue, signal: AbortSignal): Promise<void> {
  const { subject, rules, checks } = run.state;
  const commands = rules.doneWhen.filter(
    (name) => !checks.some((check) => check.name === name && check.state !== 'not_run'),
  );
  if (commands.length === 0) return;
  const { config } = venue.project;
  const { runDoneWhen } = await import('../subject/done-when.ts');
  const withheld = seatKeyNames(config);
  const options = { subject, place: venue.place, setup: rules.setup, timeout: config.timeout };
  const results = await runDoneWhen({ ...options, commands, signal, withheld });
  if (!signal.aborted) await recordChecks(run, venue, results);
}
