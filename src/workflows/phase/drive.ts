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
import type { TurnObserver } from './review.ts';
import { type PhaseState, progressOf } from './state.ts';
import { type LockedPhaseRun, type RunChoice, requireOpenPhase, withPhaseLock } from './store.ts';
import { decide, submit } from './submit.ts';

export interface DriveOptions extends RunChoice, TurnObserver {
  signal: AbortSignal;
  onState?: (state: PhaseState) => void;
  onDecision?: (result: DecisionResult) => void;
}

/** Has a builder seat work through the phases in its worktree, until all are done or one is on HOLD. */
export function drivePhases(context: RunContext, options: DriveOptions): Promise<StatusResult> {
  return withPhaseLock(context, options, async (locked) => {
    if (locked.state.closed) requireOpenPhase(locked.state);
    while (locked.state.current !== null && !locked.state.hold) {
      const result = await runRound(locked, context, options, null).catch((error: unknown) =>
        decide(locked, holdForBreach(locked.state, error)),
      );
      if (result.decision === null) throw new CouncilError(result.rationale, result.next_action, EXIT.inconclusive);
      options.onState?.(locked.state);
      options.onDecision?.(result);
    }
    return statusResult(locked.state);
  });
}

/** Takes whichever of a round's steps the record lacks, so that a stored packet is never paid for twice. */
async function runRound(
  locked: LockedPhaseRun,
  context: RunContext,
  options: DriveOptions,
  packetProblem: string | null,
): Promise<DecisionResult> {
  const { hold } = await guard(locked.state, context);
  if (hold) return decide(locked, hold);
  if (!locked.state.pending) await build(locked, context, options, packetProblem);
  try {
    return await submit(locked, context, { ...options, packet: locked.state.pending });
  } catch (error) {
    if (!(error instanceof PacketError)) throw error;
    await locked.record({ type: 'built', packet: null });
    if (packetProblem === null) return runRound(locked, context, options, `${error.message} ${error.remedy}`);
    throw new CouncilError(error.message, '`council phase run` asks the builder again.', EXIT.inconclusive);
  }
}

async function build(
  locked: LockedPhaseRun,
  context: RunContext,
  options: DriveOptions,
  packetProblem: string | null,
): Promise<void> {
  await requireWrites({ ...context, run: locked.state.id });
  const builder = await pickBuilder(locked.state, context);
  const worktree = locked.state.worktree ?? (await moveToWorktree(locked, context, options));
  const state = await begin(locked, context, options);
  options.onState?.(state);
  options.onActivity?.('building');
  const built = await buildPhase(
    { state, phase: requireOpenPhase(state), worktree, builder, packetProblem },
    context,
    options,
  );
  await locked.record({ type: 'built', ...built });
}

/** Only a worktree whose start is fit for the checks is kept, so that the next one gets what the user has mended. */
async function moveToWorktree(locked: LockedPhaseRun, context: RunContext, options: DriveOptions): Promise<Worktree> {
  options.onActivity?.("making the builder's worktree");
  const worktree = await openWorktree(locked.state, context, options.signal);
  await locked.record({ type: 'moved', worktree });
  try {
    // A phase that began in the checkout was allowed to lack what only an agent there can install.
    const { outset } = progressOf(locked.state);
    if (outset?.baseline.some(({ state }) => state === 'not_run'))
      await tryChecks(locked.state, outset.base, context, options);
    await begin(locked, context, options);
    return worktree;
  } catch (error) {
    await locked.record({ type: 'moved', worktree: null });
    await removeWorktree(worktree, { discard: true });
    throw error;
  }
}
