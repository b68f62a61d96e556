import { CouncilError, EXIT } from '../../common/errors.ts';
import type { SeatRef } from '../../config/config.ts';
import { archetypeOf, readMatrix, rolesOf } from '../../config/matrix.ts';
import { chooseBuilder, seatBuilder } from '../../engine/builder.ts';
import type { RunContext } from '../../engine/context.ts';
import type { Participant } from '../../engine/events.ts';
import { chooseSeats, toReviewer } from '../../engine/seating.ts';
import { readAudit } from '../../record/audit/audit.ts';
import { promotedSeats } from '../../record/audit/promotions.ts';

export interface WantedSeats {
  impl?: SeatRef;
  review?: SeatRef;
}

/** A seat that is left out comes from the routing matrix, by the files that the task names, and differs from the other. */
export async function choosePair(
  context: RunContext,
  wanted: WantedSeats,
  paths: string[],
): Promise<{ impl: Participant; review: Participant; diffOnly: boolean; notices: string[] }> {
  const { folders, project, seatRegistry } = context;
  const matrix = await readMatrix(project);
  const archetype = archetypeOf(matrix, paths);
  const promoted = promotedSeats(await readAudit(folders), (seat) => project.config.seats[seat]?.model ?? null);
  const { coder, reviewer } = rolesOf(matrix, archetype, promoted);
  const builder = await chooseBuilder(wanted.impl ?? null, context, {
    defaults: [coder === wanted.review?.seat ? reviewer : coder],
    beside: wanted.review ? [wanted.review] : [],
  });
  const vacancy = { named: wanted.review ?? null, defaults: [reviewer, coder].filter((seat) => seat !== builder.seat) };
  const [peer] = await chooseSeats([vacancy], seatRegistry, [builder]);
  if (!peer) throw new CouncilError('No seat can review.', 'Name one with --review.', EXIT.inconclusive);

  const impl = seatBuilder(builder, seatRegistry);
  const review = toReviewer(peer, seatRegistry);
  const notices = [
    ...(builder.standsIn ? [`${impl.label} stands in as the implementer.`] : []),
    ...(peer.standsIn ? [`${review.label} stands in as the reviewer.`] : []),
  ];
  return { impl, review, diffOnly: archetype.reviewer_sandbox === 'diff-only', notices };
}
