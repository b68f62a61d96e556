import { CouncilError } from '../../common/errors.ts';
import { realWorld } from '../../common/world.ts';
import type { ContextOptions, RunContext } from '../context.ts';
import { reopenContext } from '../context.ts';
import type { Run } from '../run.ts';
import { reopenRun } from '../store/store.ts';
import type { Procedure } from './kind.ts';
import { openRecord } from './open-record.ts';
import type { ReviewPlan } from './plan.ts';
import { refuseImported } from './refusals.ts';
import { ReviewSession } from './session.ts';

/** Stores a planned review and sets it going. It lasts until it is closed, or its context ends. */
export async function startReview(plan: ReviewPlan, context: RunContext): Promise<ReviewSession> {
  return new ReviewSession(plan.procedure, await openRecord(plan, context), context).proceed();
}

/** A review from its start to its end, as one step of a larger piece of work. */
export async function runReview(
  plan: ReviewPlan,
  context: RunContext,
  { signal, onRun }: { signal?: AbortSignal; onRun?: (run: Run) => void | Promise<void> } = {},
): Promise<Run> {
  const session = new ReviewSession(plan.procedure, await openRecord(plan, context), context);
  try {
    await onRun?.(session.run);
    await session.proceed(signal).settled();
  } finally {
    await session.close();
  }
  return session.run;
}

/** A stored review with the seats that it had. It asks none of them until it is resumed or sent an intent. */
export async function reopenReview(
  procedure: Procedure,
  id: string,
  where: RunContext | ContextOptions,
): Promise<ReviewSession> {
  const stored = reopenRun(id, { folders: where.folders, world: where.world ?? realWorld });
  try {
    const { kind, rules, scripted } = stored.run.state;
    refuseImported(stored.run.state);
    if (kind !== procedure.name) {
      throw new CouncilError(
        `Run ${stored.run.state.id} is a ${kind} run, not a ${procedure.name}.`,
        `\`council runs --kind ${procedure.name}\` lists those.`,
      );
    }
    const context = 'lifetime' in where ? where : await reopenContext(rules.source, { ...where, scripted });
    await procedure.onReopened?.(stored.run, context);
    return new ReviewSession(procedure, stored, context, true);
  } catch (error) {
    await stored.close();
    throw error;
  }
}
