import { CouncilError } from '../../../common/errors.ts';
import { linesText } from '../../../report/inert.ts';
import { PhaseSession } from '../../../workflows/phase/session.ts';
import type { RunChoice } from '../../../workflows/phase/store.ts';
import { planLines } from '../../../workflows/phase/text.ts';
import type { CarryOutFlags } from '../../carry-out.ts';
import { carryOut } from '../../carry-out.ts';
import { modeOf } from '../../terminal.ts';
import { contextOfRun, type SetupFlags, startPhases } from './steps.ts';

interface RunFlags extends Partial<SetupFlags>, RunChoice, CarryOutFlags {}

export async function run({ plan, ...flags }: RunFlags): Promise<void> {
  modeOf(flags);
  if (plan !== undefined) {
    process.stderr.write(linesText(planLines({ ...(await startPhases({ ...flags, plan })), next_command: null })));
  } else if (flags.profile ?? flags.builder ?? flags.reviewer) {
    throw new CouncilError("A run's profile and seats are fixed at its start.", 'Add --plan FILE to start a new run.');
  }
  const session = await PhaseSession.open(await contextOfRun(flags), flags.runId);
  await carryOut(session.proceed(), flags);
}
