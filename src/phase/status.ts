import type { Venue } from '../engine/venue.ts';
import { noteFiles } from './gate.ts';
import { type RunChoice, readPhaseState } from './ledger.ts';
import { type StatusResult, statusResult } from './results.ts';
import type { PhaseState } from './state.ts';
import { findAltered, PERMISSIONS } from './watch.ts';

/** Where the run stands. It only reads, so it works while another command holds the run. */
export async function phaseStatus(venue: Venue, choice: RunChoice = {}): Promise<StatusResult> {
  const state = await readPhaseState(venue.place, choice);
  const isLive = !state.closed && !state.hold && state.current !== null && state.root === venue.place.repository?.root;
  return statusResult(state, isLive ? await noteAltered(state, venue) : []);
}

export async function noteAltered(state: PhaseState, venue: Venue): Promise<string[]> {
  const names = Object.keys(await findAltered(state, venue)).filter((name) => name !== PERMISSIONS);
  return noteFiles('Changed since the run started, so the next packet will be put on HOLD', names);
}
