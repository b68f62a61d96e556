import { CouncilError } from '../common/errors.ts';
import { parseSeatRef } from '../config/values.ts';
import { openContext, type RunContext } from '../engine/context.ts';
import { printProgress } from '../report/progress.ts';
import { beginPhase } from '../workflows/phase/begin.ts';
import { closePhases } from '../workflows/phase/close.ts';
import { initPhases } from '../workflows/phase/init.ts';
import { readPhaseState } from '../workflows/phase/ledger.ts';
import type { TurnWatch } from '../workflows/phase/review.ts';
import { phaseStatus } from '../workflows/phase/status.ts';
import { submitPhase } from '../workflows/phase/submit.ts';
import { type Call, need } from './call.ts';
import type { PhaseInput } from './inputs.ts';
import { confine } from './subject.ts';

export async function takePhaseStep(input: PhaseInput, { options, signal, tell }: Call): Promise<object> {
  const state = input.step === 'init' ? null : await readPhaseState(options.folders, { runId: input.run });
  // Closing a run and starting it again would shed its HOLD, or the bounces that lead to one.
  if (input.step === 'close' && (state?.hold || state?.current)) {
    throw new CouncilError('Only the user can close a run that is not complete.', 'Tell them where it stands.');
  }
  const context = await openContext({ ...options, configFile: options.configFile ?? state?.configFile ?? undefined });
  let unfollow = (): void => {};
  const onRun: TurnWatch['onRun'] = (run) => {
    unfollow();
    unfollow = printProgress(run, { write: tell });
  };
  try {
    signal.throwIfAborted();
    return await take(input, context, { runId: state?.id, signal, onActivity: tell, onRun });
  } finally {
    unfollow();
    await context.seatRegistry.close();
  }
}

function take(input: PhaseInput, context: RunContext, watch: TurnWatch & { runId?: string }): Promise<object> {
  switch (input.step) {
    case 'init': {
      const builder = input.builder === undefined ? undefined : parseSeatRef(input.builder);
      return initPhases(context, {
        plan: confine(need(input, 'plan'), context.folders),
        profile: input.profile,
        builder,
      });
    }
    case 'begin':
      return beginPhase(context, watch);
    case 'submit':
      return submitPhase(context, { ...watch, packet: need(input, 'packet') });
    case 'status':
      return phaseStatus(context, watch);
    case 'close':
      return closePhases(context, { runId: watch.runId, reason: 'Closed by an agent, over MCP.' });
  }
}
