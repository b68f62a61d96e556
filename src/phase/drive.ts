import { CouncilError, EXIT } from '../common/errors.ts';
import { requireWrites } from '../engine/builder.ts';
import type { Venue } from '../engine/venue.ts';
import { begin } from './begin.ts';
import { buildPhase, openWorktree, pickBuilder } from './build.ts';
import { guard, holdForBreach } from './guard.ts';
import { type Ledger, type RunChoice, requireOpenPhase, withLedger } from './ledger.ts';
import { PacketError } from './packet.ts';
import { type DecisionResult, type StatusResult, statusResult } from './results.ts';
import type { TurnWatch } from './review.ts';
import type { PhaseState } from './state.ts';
import { decide, submit } from './submit.ts';

export interface DriveOptions extends RunChoice, TurnWatch {
  signal: AbortSignal;
  onState?: (state: PhaseState) => void;
  onDecision?: (result: DecisionResult) => void;
}

/** Has a builder seat work through the phases in its worktree, until all are done or one is on HOLD. */
export function drivePhases(venue: Venue, options: DriveOptions): Promise<StatusResult> {
  return withLedger(venue, options, async (ledger) => {
    if (ledger.state.closed) requireOpenPhase(ledger.state);
    while (ledger.state.current !== null && !ledger.state.hold) {
      const result = await playRound(ledger, venue, options, null).catch((error: unknown) =>
        decide(ledger, holdForBreach(ledger.state, error)),
      );
      if (result.decision === null) throw new CouncilError(result.rationale, result.next_action, EXIT.inconclusive);
      options.onState?.(ledger.state);
      options.onDecision?.(result);
    }
    return statusResult(ledger.state);
  });
}

/** Takes whichever of a round's steps the record lacks, so that a stored packet is never paid for twice. */
async function playRound(
  ledger: Ledger,
  venue: Venue,
  options: DriveOptions,
  slip: string | null,
): Promise<DecisionResult> {
  const { hold } = await guard(ledger.state, venue);
  if (hold) return decide(ledger, hold);
  if (!ledger.state.pending) await build(ledger, venue, options, slip);
  try {
    return await submit(ledger, venue, { ...options, packet: ledger.state.pending });
  } catch (error) {
    if (!(error instanceof PacketError)) throw error;
    await ledger.record({ type: 'built', packet: null });
    if (slip === null) return playRound(ledger, venue, options, `${error.message} ${error.remedy}`);
    throw new CouncilError(error.message, '`council phase run` asks the builder again.', EXIT.inconclusive);
  }
}

async function build(ledger: Ledger, venue: Venue, options: DriveOptions, slip: string | null): Promise<void> {
  await requireWrites({ ...venue, run: ledger.state.id });
  const builder = await pickBuilder(ledger.state, venue);
  let { worktree } = ledger.state;
  if (!worktree) {
    options.onActivity?.("making the builder's worktree");
    worktree = await openWorktree(ledger.state, venue, options.signal);
    await ledger.record({ type: 'moved', worktree });
  }
  const state = await begin(ledger, venue, options);
  options.onState?.(state);
  options.onActivity?.('building');
  const built = await buildPhase({ state, phase: requireOpenPhase(state), worktree, builder, slip }, venue, options);
  await ledger.record({ type: 'built', ...built });
}
