import { CouncilError } from '../common/errors.ts';
import { parseSeatRef } from '../config/values.ts';
import { openVenue, type Venue } from '../engine/venue.ts';
import { beginPhase } from '../phase/begin.ts';
import { closePhases } from '../phase/close.ts';
import { initPhases } from '../phase/init.ts';
import { readPhaseState } from '../phase/ledger.ts';
import type { TurnWatch } from '../phase/review.ts';
import { phaseStatus } from '../phase/status.ts';
import { submitPhase } from '../phase/submit.ts';
import { printProgress } from '../report/progress.ts';
import { type Call, need } from './call.ts';
import type { PhaseInput } from './inputs.ts';
import { confine } from './subject.ts';

export async function takePhaseStep(input: PhaseInput, { options, signal, tell }: Call): Promise<object> {
  const state = input.step === 'init' ? null : await readPhaseState(options.place, { runId: input.run });
  // Closing a run and starting it again would shed its HOLD, or the bounces that lead to one.
  if (input.step === 'close' && (state?.hold || state?.current)) {
    throw new CouncilError('Only the user can close a run that is not complete.', 'Tell them where it stands.');
  }
  const venue = await openVenue({ ...options, configFile: options.configFile ?? state?.configFile ?? undefined });
  let unfollow = (): void => {};
  const onRun: TurnWatch['onRun'] = (run) => {
    unfollow();
    unfollow = printProgress(run, { write: tell });
  };
  try {
    signal.throwIfAborted();
    return await take(input, venue, { runId: state?.id, signal, onActivity: tell, onRun });
  } finally {
    unfollow();
    await venue.bench.close();
  }
}

function take(input: PhaseInput, venue: Venue, watch: TurnWatch & { runId?: string }): Promise<object> {
  switch (input.step) {
    case 'init': {
      const builder = input.builder === undefined ? undefined : parseSeatRef(input.builder);
      return initPhases(venue, { plan: confine(need(input, 'plan'), venue.place), profile: input.profile, builder });
    }
    case 'begin':
      return beginPhase(venue, watch);
    case 'submit':
      return submitPhase(venue, { ...watch, packet: need(input, 'packet') });
    case 'status':
      return phaseStatus(venue, watch);
    case 'close':
      return closePhases(venue, { runId: watch.runId, reason: 'Closed by an agent, over MCP.' });
  }
}
