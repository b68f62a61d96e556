import { useKillSwitch } from '../builders/kill-switch.ts';
import { realWorld } from '../common/world.ts';
import { Desk } from '../engine/desk.ts';
import { openReview, type ReviewPlan } from '../engine/review.ts';
import type { RunState } from '../engine/state.ts';
import { reopenRun } from '../engine/store/store.ts';
import { openVenue, reopenVenue, type Venue, type VenueOptions } from '../engine/venue.ts';
import { freezeSubject } from '../subject/freeze.ts';
import type { Selection } from '../subject/subject.ts';
import { resolveGateTarget } from '../subject/target.ts';
import { refreshTerms } from './amend.ts';
import { planDisabled, planRail, type RailManner } from './plan.ts';
import { railProcedure } from './procedure.ts';
import { RailSession } from './session.ts';

export type RailOptions = Omit<VenueOptions, 'revision'> & Omit<RailManner, 'alone'>;

/** Starts a check, for a caller that shows or steers it and then closes it. */
export async function openRail(selection: Selection, options: RailOptions): Promise<RailSession> {
  return startRail(...(await prepareRail(selection, options)));
}

export async function startRail(venue: Venue, plan: ReviewPlan): Promise<RailSession> {
  const procedure = await railProcedure(venue);
  const session = new RailSession(await openReview(plan, venue), { venue, desk: new Desk(venue.place), procedure });
  session.proceed();
  return session;
}

/** Carries on a stored check with the seats that it had, and asks again those that were out. */
export async function resumeRail(
  { id, rules }: RunState,
  options: Omit<VenueOptions, 'revision'>,
): Promise<RailSession> {
  const venue = await reopenVenue(rules, options);
  const procedure = await railProcedure(venue);
  const session = new RailSession(await reopenRun(id, venue), { venue, desk: new Desk(venue.place), procedure });
  await refreshTerms(session.run, venue.place);
  session.resume();
  return session;
}

/** Freezes the subject and plans its check. Nothing is asked yet, and no run is stored. */
export async function prepareRail(selection: Selection, options: RailOptions): Promise<[Venue, ReviewPlan]> {
  const { ci, p0, both, acceptNewWaivers, ...surroundings } = options;
  const { place, world = realWorld } = surroundings;
  const disabled = await useKillSwitch('COUNCIL_RAIL_DISABLE', { place, world, run: null });
  if (disabled !== null) {
    // The project's files may be the very reason for the switch, so none is read.
    const venue = await openVenue({ place, world, revision: null, deferSeats: true });
    return [venue, await planDisabled(disabled, venue)];
  }
  const target = await resolveGateTarget(selection, place);
  const venue = await openVenue({ ...surroundings, revision: target.rulesRevision, deferSeats: true });
  const subject = freezeSubject(target, { place, config: venue.project.config });
  return [venue, await planRail(subject, { ci, p0, both, acceptNewWaivers }, venue)];
}
