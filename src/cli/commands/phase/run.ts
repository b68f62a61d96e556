import { CouncilError, EXIT, messageOf } from '../../../common/errors.ts';
import { plain } from '../../../common/text.ts';
import type { RunContext } from '../../../engine/context.ts';
import { disarm } from '../../../report/inert.ts';
import { planLines, rulingLines, statusLines } from '../../../report/phase.ts';
import { drivePhases } from '../../../workflows/phase/drive.ts';
import type { RunChoice } from '../../../workflows/phase/ledger.ts';
import { type StatusResult, statusResult } from '../../../workflows/phase/results.ts';
import { PhaseSession } from '../../../workflows/phase/session.ts';
import { print } from '../../output/print.ts';
import { openPhaseRoom } from '../../room.ts';
import { type Mode, modeOf } from '../../terminal.ts';
import { type CharterFlags, contextOfRun, startRun, watchAloud } from './steps.ts';

interface RunFlags extends Partial<CharterFlags>, RunChoice {
  mode?: Mode;
  format?: string;
}

export async function run({ plan, ...flags }: RunFlags): Promise<void> {
  const mode = modeOf(flags);
  if (plan !== undefined) say(planLines({ ...(await startRun({ ...flags, plan })), next_command: null }));
  else if (flags.profile ?? flags.builder ?? flags.reviewer) {
    throw new CouncilError("A run's profile and seats are fixed at its start.", 'Add --plan FILE to start a new run.');
  }
  const context = await contextOfRun(flags);
  const { runId, format = 'text' } = flags;
  const result =
    mode === 'room'
      ? await visitPhases(context, runId)
      : await drivePhases(context, { runId, ...watchAloud(), onDecision: (decided) => say(rulingLines(decided)) });
  print({ format }, result, () => statusLines(result));
  if (result.current_phase !== null) process.exitCode = result.status === 'hold' ? EXIT.fail : EXIT.inconclusive;
}

async function visitPhases(context: RunContext, runId?: string): Promise<StatusResult> {
  const session = await PhaseSession.open(context, runId);
  session.proceed();
  await openPhaseRoom(session).finally(() => session.stop());
  return statusResult(session.state, session.problem ? [messageOf(session.problem)] : session.notes);
}

function say(lines: string[]): void {
  process.stderr.write(`${disarm(plain(lines.join('\n')))}\n`);
}
