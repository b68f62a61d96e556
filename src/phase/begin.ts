import { listChanged } from '../builders/changes.ts';
import { oneLine } from '../common/text.ts';
import type { Venue } from '../engine/venue.ts';
import { noteFiles } from './gate.ts';
import { type Ledger, type RunChoice, readPhaseState, requireOpenPhase, withLedger } from './ledger.ts';
import { type Briefing, briefingOf } from './results.ts';
import { type PhaseState, progressOf } from './state.ts';
import { noteAltered } from './status.ts';
import { markWork, openFrozen, runCommands, type Watch } from './work.ts';

/** Opens the current phase and gives the builder's brief. Repeating it changes nothing. */
export async function beginPhase(venue: Venue, options: RunChoice & Watch = {}): Promise<Briefing> {
  let state = await readPhaseState(venue.place, options);
  requireOpenPhase(state);
  if (!progressOf(state).outset) state = await withLedger(venue, options, (ledger) => begin(ledger, venue, options));
  const { baseline = [], drift = [] } = progressOf(state).outset ?? {};
  return briefingOf(state, requireOpenPhase(state), [
    ...baseline.flatMap(({ command, state }) =>
      state === 'passed' ? [] : `\`${oneLine(command)}\` did not pass when the phase began.`,
    ),
    ...noteFiles('Changed since the last decision, and so in no reviewed diff', drift),
    ...(await noteAltered(state, venue)),
  ]);
}

export async function begin(ledger: Ledger, venue: Venue, watch: Watch): Promise<PhaseState> {
  const { state } = ledger;
  const phase = requireOpenPhase(state);
  if (progressOf(state).outset) return state;
  const message = `Begin ${phase.id}`;
  const found = await markWork(state, venue, message);
  const drift = await findDrift(state, found, venue);
  const baseline = await runCommands(phase.verification, state, venue, watch);
  // Marked again, so that what the commands leave behind is not the builder's.
  const base = baseline.length > 0 ? await markWork(state, venue, message) : found;
  await ledger.record({ type: 'began', outset: { base, baseline, drift, rulings: state.rulings.length } });
  return ledger.state;
}

/** Work done between a decision and the next `begin` would otherwise pass unseen. */
async function findDrift({ rulings }: PhaseState, now: string, venue: Venue): Promise<string[]> {
  const last = rulings.findLast(({ tree }) => tree !== null);
  if (!last?.tree) return [];
  return (await listChanged(await openFrozen(venue), last.tree, now)).map(({ path }) => path);
}
