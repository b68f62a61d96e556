import { removeWorktree } from '../../builders/remove.ts';
import type { Worktree } from '../../builders/worktree.ts';
import { CouncilError, EXIT } from '../../common/errors.ts';
import { requireWrites } from '../../engine/builder.ts';
import type { RunContext } from '../../engine/context.ts';
import { begin, tryChecks } from './begin.ts';
import { buildPhase, openWorktree, pickBuilder } from './build.ts';
import { guard, holdForBreach } from './guard.ts';
import { PacketError } from './packet.ts';
import { type DecisionResult, type StatusResult, statusResult } from './results.ts';
import type { TurnWatch } from './review.ts';
import { type PhaseState, progressOf } from './state.ts';
import { type HeldPhases, holdPhases, type RunChoice, requireOpenPhase } from './store.ts';
import { decide, submit } from './submit.ts';

export interface DriveOptions extends RunChoice, TurnWatch {
  signal: AbortSignal;
  onState?: (state: PhaseState) => void;
  onDecision?: (result: DecisionResult) => void;
}

/** Has a builder seat work through the phases in its worktree, until all are done or one is on HOLD. */
export function drivePhases(context: RunContext, options: DriveOptions): Promise<StatusResult> {
  return holdPhases(context, options, async (held) => {
    if (held.state.closed) requireOpenPhase(held.state);
    while (held.state.current !== null && !held.state.hold) {
      const result = await playRound(held, context, options, null).catch((error: unknown) =>
        decide(held, holdForBreach(held.state, error)),
      );
      if (result.decision === null) throw new CouncilError(result.rationale, result.next_action, EXIT.inconclusive);
      options.onState?.(held.state);
      options.onDecision?.(result);
    }
    return statusResult(held.state);
  });
}

/** Takes whichever of a round's steps the record lacks, so that a stored packet is never paid for twice. */
async function playRound(
  held: HeldPhases,
  context: RunContext,
  options: DriveOptions,
  slip: string | null,
): Promise<DecisionResult> {
  const { hold } = await guard(held.state, context);
  if (hold) return decide(held, hold);
  if (!held.state.pending) await build(held, context, options, slip);
  try {
    return await submit(held, context, { ...options, packet: held.state.pending });
  } catch (error) {
    if (!(error instanceof PacketError)) throw error;
    await held.record({ type: 'built', packet: null });
    if (slip === null) return playRound(held, context, options, `${error.message} ${error.remedy}`);
    throw new CouncilError(error.message, '`council phase run` asks the builder again.', EXIT.inconclusive);
  }
}

async function build(held: HeldPhases, context: RunContext, options: DriveOptions, slip: string | null): Promise<void> {
  await requireWrites({ ...context, run: held.state.id });
  const builder = await pickBuilder(held.state, context);
  const worktree = held.state.worktree ?? (await moveToWorktree(held, context, options));
  const state = await begin(held, context, options);
  options.onState?.(state);
  options.onActivity?.('building');
  const built = await buildPhase({ state, phase: requireOpenPhase(state), worktree, builder, slip }, context, options);
  await held.record({ type: 'built', ...built });
}

/** Only a worktree whose start is fit for the checks is kept, so that the next one gets what the user has mended. */
async function moveToWorktree(held: HeldPhases, context: RunContext, options: DriveOptions): Promise<Worktree> {
  options.onActivity?.("making the builder's worktree");
  const worktree = await openWorktree(held.state, context, options.signal);
  await held.record({ type: 'moved', worktree });
  try {
    // A phase that began in the checkout was allowed to lack what only an agent there can install.
    const { outset } = progressOf(held.state);
    if (outset?.baseline.some(({ state }) => state === 'not_run'))
      await tryChecks(held.state, outset.base, context, options);
    await begin(held, context, options);
    return worktree;
  } catch (error) {
    await held.record({ type: 'moved', worktree: null });
    await removeWorktree(worktree, { discard: true });
    throw error;
  }
}
