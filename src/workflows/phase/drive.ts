import { CouncilError, EXIT } from '../../common/errors.ts';
import { requireWrites } from '../../engine/builder.ts';
import type { RunContext } from '../../engine/context.ts';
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
export function drivePhases(context: RunContext, options: DriveOptions): Promise<StatusResult> {
  return withLedger(context, options, async (ledger) => {
    if (ledger.state.closed) requireOpenPhase(ledger.state);
    while (ledger.state.current !== null && !ledger.state.hold) {
      const result = await playRound(ledger, context, options, null).catch((error: unknown) =>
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
  context: RunContext,
  options: DriveOptions,
  slip: string | null,
): Promise<DecisionResult> {
  const { hold } = await guard(ledger.state, context);
  if (hold) return decide(ledger, hold);
  if (!ledger.state.pending) await build(ledger, context, options, slip);
  try {
    return await submit(ledger, context, { ...options, packet: ledger.state.pending });
  } catch (error) {
    if (!(error instanceof PacketError)) throw error;
    await ledger.record({ type: 'built', packet: null });
    if (slip === null) return playRound(ledger, context, options, `${error.message} ${error.remedy}`);
    throw new CouncilError(error.message, '`council phase run` asks the builder again.', EXIT.inconclusive);
  }
}

async function build(ledger: Ledger, context: RunContext, options: DriveOptions, slip: string | null): Promise<void> {
  await requireWrites({ ...context, run: ledger.state.id });
  const builder = await pickBuilder(ledger.state, context);
  let { worktree } = ledger.state;
  if (!worktree) {
    options.onActivity?.("making the builder's worktree");
    worktree = await openWorktree(ledger.state, context, options.signal);
    await ledger.record({ type: 'moved', worktree });
  }
  const state = await begin(ledger, context, options);
  options.onState?.(state);
  options.onActivity?.('building');
  const built = await buildPhase({ state, phase: requireOpenPhase(state), worktree, builder, slip }, context, options);
  await ledger.record({ type: 'built', ...built });
}
