import type { RunContext } from '../../engine/context.ts';
import { noteFiles } from './gate.ts';
import { type StatusResult, statusResult } from './results.ts';
import type { PhaseState } from './state.ts';
import { type RunChoice, readPhaseState } from './store.ts';
import { findAltered, PERMISSIONS } from './watch.ts';

/** Where the run stands. It only reads, so it works while another command holds the run. */
export async function phaseStatus(context: RunContext, choice: RunChoice = {}): Promise<StatusResult> {
  const state = await readPhaseState(context.folders, choice);
  const isLive =
    !state.closed && !state.hold && state.current !== null && state.root === context.folders.repository?.root;
  return statusResult(state, isLive ? await noteAltered(state, context) : []);
}

export async function noteAltered(state: PhaseState, context: RunContext): Promise<string[]> {
  const names = Object.keys(await findAltered(state, context)).filter((name) => name !== PERMISSIONS);
  return noteFiles('Changed since the run started, so the next packet will be put on HOLD', names);
}
