import { EXIT } from '../common/errors.ts';
import { isResumable, outcomeOf } from '../engine/queries.ts';
import type { Session } from '../engine/session.ts';
import type { RunState } from '../engine/state.ts';
import { inActions } from '../github/environment.ts';
import { exitCodeOf, followRun, type OutputFlags, printResult } from './output/result.ts';

/** Follows a run to its end without the room, prints the result and sets the exit code. */
export async function concludeRun(
  session: Session,
  flags: OutputFlags & { override?: string; adr?: string },
  gating: boolean,
): Promise<void> {
  const { run } = session;
  const unfollow = followRun(run, flags);
  await session.settled().finally(unfollow);
  if (run.state.status === 'interrupted') {
    const canResume = isResumable(run.state) && !run.state.scripted;
    process.stderr.write(`Interrupted.${canResume ? ` \`council resume ${run.state.id}\` carries on.` : ''}\n`);
    process.exitCode = EXIT.interrupted;
    return;
  }
  try {
    if (flags.override !== undefined && outcomeOf(run.state) !== 'pass') {
      await session.send({ type: 'override', outcome: 'pass', reason: flags.override, adr: flags.adr });
    }
  } finally {
    // An override that cannot be recorded does not cost the review.
    await reportToRunner(run.state);
    await printResult(run, flags);
  }
  process.exitCode = exitCodeOf(run.state, gating);
}

/** The demo's findings are about no file of the repository. */
async function reportToRunner(state: RunState): Promise<void> {
  if (!inActions() || state.scripted) return;
  const { reportToActions } = await import('../github/actions.ts');
  const { resultOf } = await import('../report/result/result.ts');
  reportToActions(resultOf(state));
}
