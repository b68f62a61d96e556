import { CouncilError } from '../../common/errors.ts';
import { touchedScripts } from '../../config/trust/touched-rules.ts';
import type { Finding } from '../../findings/finding.ts';
import { unapplied } from '../../findings/finding.ts';
import { touchedPaths } from '../../subject/narrowing.ts';
import { changedFindings } from '../changed-findings.ts';
import { refuseOffline } from '../confinement.ts';
import type { RunContext } from '../context.ts';
import type { Participant, RunStart } from '../events.ts';
import type { Run } from '../run.ts';
import { type StoredRun, startRun } from '../store/store.ts';
import { standingOverride } from '../triage/apply.ts';
import { waiversOf } from './floor.ts';
import type { ReviewPlan } from './plan.ts';

/** Starts a review's record, with the waivers and the override that the user left earlier. */
export async function openRecord(
  { start, participants, notes, earlier }: ReviewPlan,
  context: RunContext,
): Promise<StoredRun> {
  if (start.rules.ci) refuseOwnReviewer(start, participants, context);
  const reused = start.lineage?.kind === 'reused' ? earlier?.run : undefined;
  if (!reused && start.shards.length > 0) {
    refuseOffline(participants, context);
    warmMembers(participants, context);
  }
  // A waivers file that cannot be read stops the run here, before it has cost anything.
  const [waivers, override, inherited = []] = await Promise.all([
    waiversOf(start, context),
    standingOverride(context.folders, start),
    earlier?.findings().then((findings) => findings.map(withoutAppliedFix)),
  ]);
  const stored = startRun(start, context);
  const { run } = stored;
  if (reused) copyDiscussion(reused, run);
  else run.emit({ type: 'seated', participants });
  for (const text of [...context.project.notes, ...notes]) run.emit({ type: 'notice', text });
  if (inherited.length > 0) run.emit({ type: 'findings', findings: changedFindings(run.state, inherited, waivers) });
  if (override) run.emit({ type: 'acted', action: { type: 'override', override, before: null }, findings: [] });
  return stored;
}

/** Only the run that applied a fix can take it back. A later one judges the files as it finds them. */
function withoutAppliedFix(finding: Finding): Finding {
  return finding.triage.applied ? { ...finding, triage: unapplied(finding.triage) } : finding;
}

/** Starts the members' programs, which costs no quota. */
export function warmMembers(participants: readonly Participant[], { seatRegistry }: RunContext): void {
  for (const { seat, role } of participants) if (role === 'member') seatRegistry.seat(seat).warm();
}

/** Trust covers a seat's command line, so a change that edits the script behind it would be running its own reviewer. */
function refuseOwnReviewer({ subject }: RunStart, participants: Participant[], { folders, project }: RunContext): void {
  const changed = touchedPaths(subject);
  for (const { seat } of participants) {
    const [script] = touchedScripts(seat, folders, project, changed);
    if (script === undefined) continue;
    throw new CouncilError(
      `The seat ${seat} runs ${script}, which this change touches, so the change would review itself.`,
      'Name other seats with --members for this change, or keep the script outside the checkout.',
    );
  }
}

/** With its own copy, the new run can be read and asked about after the old one is pruned. */
function copyDiscussion(from: Run, to: Run): void {
  for (const event of from.events) {
    if (event.type === 'stage-ended') to.emit({ type: 'stage-ended', findings: [] }, event.at);
    else if (/^(seated|stage-|turn-)/.test(event.type)) to.emit(event, event.at);
  }
}
