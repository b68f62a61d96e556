import { CouncilError, EXIT } from '../common/errors.ts';
import type { SeatRef } from '../config/config.ts';
import { archetypeOf, readMatrix, rolesOf } from '../config/matrix.ts';
import { chooseBuilder, seatBuilder } from '../engine/builder.ts';
import type { Participant } from '../engine/events.ts';
import { chooseSeats, toReviewer } from '../engine/seating.ts';
import type { Venue } from '../engine/venue.ts';
import { readAudit } from '../record/audit/audit.ts';
import { promotedSeats } from '../record/audit/promotions.ts';

export interface WantedSeats {
  impl?: SeatRef;
  review?: SeatRef;
}

/** A seat that is left out comes from the routing matrix, by the files that the task names, and differs from the other. */
export async function choosePair(
  venue: Venue,
  wanted: WantedSeats,
  paths: string[],
): Promise<{ impl: Participant; review: Participant; diffOnly: boolean; notices: string[] }> {
  const { place, project, bench } = venue;
  const matrix = await readMatrix(project);
  const archetype = archetypeOf(matrix, paths);
  const promoted = promotedSeats(await readAudit(place), (seat) => project.config.seats[seat]?.model ?? null);
  const { coder, reviewer } = rolesOf(matrix, archetype, promoted);
  const builder = await chooseBuilder(wanted.impl ?? null, venue, {
    defaults: [coder === wanted.review?.seat ? reviewer : coder],
    beside: wanted.review ? [wanted.review] : [],
  });
  const vacancy = { named: wanted.review ?? null, defaults: [reviewer, coder].filter((seat) => seat !== builder.seat) };
  const [peer] = await chooseSeats([vacancy], bench, [builder]);
  if (!peer) throw new CouncilError('No seat can review.', 'Name one with --review.', EXIT.inconclusive);

  const impl = seatBuilder(builder, bench);
  const review = toReviewer(peer, bench);
  const notices = [
    ...(builder.standsIn ? [`${impl.label} stands in as the implementer.`] : []),
    ...(peer.standsIn ? [`${review.label} stands in as the reviewer.`] : []),
  ];
  return { impl, review, diffOnly: archetype.reviewer_sandbox === 'diff-only', notices };
}
