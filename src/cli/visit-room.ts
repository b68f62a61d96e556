import type { Session } from '../engine/session.ts';
import type { Host } from '../workflows/council/host.ts';
import { exitCodeOf, type OutputFlags, writeOutputs } from './output/result.ts';
import { openReviewRoom, openRoom } from './room.ts';

interface Visit {
  host: Host;
  /** A run to show. Without one, `request` is convened; without that, the start screen opens. */
  session?: Session;
  request?: string | null;
  preset?: string | null;
}

/** Opens the room, and on quit leaves the last run's summary in the scrollback. */
export async function visitRoom({ request = null, preset = null, ...visit }: Visit, flags: OutputFlags): Promise<void> {
  const last = await openRoom({ ...visit, request, preset });
  if (last) await leave(last, flags, false);
}

/** The same for a workflow's review, whose outcome is the exit code. */
export async function visitReview(session: Session, flags: OutputFlags): Promise<void> {
  await openReviewRoom(session);
  await leave(session, flags, true);
}

export async function leave(last: Session, flags: OutputFlags, gating: boolean): Promise<void> {
  await last.close();
  const { renderFarewell } = await import('../report/farewell.ts');
  process.stdout.write(renderFarewell(last.run.state));
  await writeOutputs(last.run, flags);
  process.exitCode = exitCodeOf(last.run.state, gating);
}
