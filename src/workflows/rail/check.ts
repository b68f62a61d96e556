import { useKillSwitch } from '../../builders/kill-switch.ts';
import { realWorld } from '../../common/world.ts';
import { type ContextOptions, openContext, type RunContext, reopenContext } from '../../engine/context.ts';
import { Desk } from '../../engine/desk.ts';
import { openReview, type ReviewPlan } from '../../engine/review.ts';
import type { RunState } from '../../engine/state.ts';
import { reopenRun } from '../../engine/store/store.ts';
import { freezeSubject } from '../../subject/freeze.ts';
import type { Selection } from '../../subject/subject.ts';
import { resolveGateTarget } from '../../subject/target.ts';
import { refreshTerms } from './amend.ts';
import { planDisabled, planRail, type RailManner } from './plan.ts';
import { railProcedure } from './procedure.ts';
import { RailSession } from './session.ts';

export type RailOptions = Omit<ContextOptions, 'revision'> & Omit<RailManner, 'alone'>;

/** Starts a check, for a caller that shows or steers it and then closes it. */
export async function openRail(selection: Selection, options: RailOptions): Promise<RailSession> {
  return startRail(...(await prepareRail(selection, options)));
}

export async function startRail(context: RunContext, plan: ReviewPlan): Promise<RailSession> {
  const procedure = await railProcedure(context);
  const session = new RailSession(await openReview(plan, context), {
    context,
    desk: new Desk(context.folders),
    procedure,
  });
  session.proceed();
  return session;
}

/** Carries on a stored check with the seats that it had, and asks again those that were out. */
export async function resumeRail(
  { id, rules }: RunState,
  options: Omit<ContextOptions, 'revision'>,
): Promise<RailSession> {
  const context = await reopenContext(rules, options);
  const procedure = await railProcedure(context);
  const session = new RailSession(await reopenRun(id, context), {
    context,
    desk: new Desk(context.folders),
    procedure,
  });
  await refreshTerms(session.run, context.folders);
  session.resume();
  return session;
}

/** Freezes the subject and plans its check. Nothing is asked yet, and no run is stored. */
export async function prepareRail(selection: Selection, options: RailOptions): Promise<[RunContext, ReviewPlan]> {
  const { ci, p0, both, acceptNewWaivers, ...surroundings } = options;
  const { folders, world = realWorld } = surroundings;
  const disabled = await useKillSwitch('COUNCIL_RAIL_DISABLE', { folders, world, run: null });
  if (disabled !== null) {
    // The project's files may be the very reason for the switch, so none is read.
    const context = await openContext({ folders, world, revision: null, deferSeats: true });
    return [context, await planDisabled(disabled, context)];
  }
  const target = await resolveGateTarget(selection, folders);
  const context = await openContext({ ...surroundings, revision: target.rulesRevision, deferSeats: true });
  const subject = freezeSubject(target, { folders, config: context.project.config });
  return [context, await planRail(subject, { ci, p0, both, acceptNewWaivers }, context)];
}
