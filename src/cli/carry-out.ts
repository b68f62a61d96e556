import { EXIT } from '../common/errors.ts';
import type { Driver, Session } from '../engine/driver.ts';
import { outcomeOf } from '../engine/queries.ts';
import { ReviewSession } from '../engine/review/session.ts';
import { reportToActions } from '../hosts/github/actions.ts';
import { inActions } from '../hosts/github/environment.ts';
import { exitCodeOf } from '../report/exit-code.ts';
import { renderFarewell } from '../report/farewell.ts';
import { newsPrinter } from '../report/progress.ts';
import { resultOf } from '../report/result/result.ts';
import { loadWorkflow } from '../workflows/registry.ts';
import { printError } from './output/error.ts';
import type { OutputFlags } from './output/result.ts';
import { printReport, printResult, streamRun, writeOutputs } from './output/result.ts';
import { loadRoom, type RoomOptions, type RoomWindow } from './room.ts';
import type { Mode } from './terminal.ts';
import { modeOf } from './terminal.ts';

export interface CarryOutFlags extends OutputFlags {
  mode?: Mode;
  override?: string;
  adr?: string;
}

/**
 * Follows any workflow's work to its end, in the room or as plain output, prints the result and sets the exit code.
 * `gating` says whether a failed review exits 1: a council's does only in CI.
 */
export async function carryOut(driver: Driver, flags: CarryOutFlags, gating?: boolean): Promise<void> {
  const hasSeats = !(driver instanceof ReviewSession) || driver.run.state.participants.length > 0;
  if (modeOf(flags) === 'room' && hasSeats && flags.override === undefined) {
    const last = await (await loadRoom()).runRoomOf(driver);
    await driver.close();
    if (last) return leaveRoom(last, flags);
    if (driver.problem && !driver.wasInterrupted) printError(driver.problem);
  } else await follow(driver, flags);
  if (driver instanceof ReviewSession) return concludeReview(driver, flags, gating);
  const report = await (await loadWorkflow(driver.kind)).composite?.report(driver.id, driver.context);
  process.exitCode = driver.wasInterrupted ? EXIT.interrupted : report?.exitCode;
  if (report) await printReport(report, flags);
}

/** Opens the council's room on a request or, without one, on the start screen. */
export async function visitRoom(options: RoomOptions, flags: OutputFlags, window?: RoomWindow): Promise<void> {
  const last = await (await loadRoom()).runRoom(options, window);
  if (last) await leaveRoom(last, flags);
}

/** Opens the room on a review that is not at work. */
export async function visitReview(session: Session, flags: OutputFlags): Promise<void> {
  const last = await (await loadRoom()).runRoomOf(session);
  await session.close();
  if (last) await leaveRoom(last, flags);
}

/** Leaves the last run's summary in the scrollback. */
async function leaveRoom(last: Session, flags: OutputFlags): Promise<void> {
  await last.close();
  const { run } = last;
  process.stdout.write(renderFarewell(run.state));
  writeOutputs(run, flags);
  process.exitCode = exitCodeOf(run.state, run.state.rules.preset === null);
}

async function follow(driver: Driver, flags: OutputFlags): Promise<void> {
  const { tell, stop } = newsPrinter(process.stderr);
  const stops = [
    driver.subscribe(tell),
    stop,
    ...(driver instanceof ReviewSession ? [streamRun(driver.run, flags)] : []),
  ];
  try {
    await driver.settled();
  } finally {
    for (const end of stops) end();
  }
}

async function concludeReview(session: ReviewSession, flags: CarryOutFlags, gating?: boolean): Promise<void> {
  const { run } = session;
  const { status, scripted, rules } = run.state;
  if (status === 'interrupted') {
    process.stderr.write(`Interrupted.${scripted ? '' : ` \`council resume ${session.id}\` carries on.`}\n`);
    process.exitCode = EXIT.interrupted;
    return;
  }
  try {
    if (flags.override !== undefined && outcomeOf(run.state) !== 'pass') {
      await session.send({ type: 'override', outcome: 'pass', reason: flags.override, adr: flags.adr });
    }
  } finally {
    // An override that cannot be recorded does not cost the review. The demo's findings are about no file of the repository.
    if (inActions() && !scripted) reportToActions(resultOf(run.state));
    await printResult(run, flags);
  }
  process.exitCode = exitCodeOf(run.state, gating ?? (rules.ci || rules.preset === null));
}
