import { CouncilError, EXIT } from '../../common/errors.ts';
import type { SeatRef } from '../../config/config.ts';
import { archetypeOf, readMatrix, rolesOf } from '../../config/matrix.ts';
import { chooseBuilder, seatBuilder } from '../../engine/builder.ts';
import type { RunContext } from '../../engine/context.ts';
import type { Participant } from '../../engine/events.ts';
import { chooseReviewer, seatNotices } from '../../engine/seating.ts';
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
    prefers: wanted.review ? [coder, reviewer] : [coder],
    reviewer: wanted.review,
  });
  const needs = { named: wanted.review, prefers: [reviewer, coder], author: builder };
  const { reviewer: review, standsIn } = await chooseReviewer(needs, context);
  if (!review) throw new CouncilError('No seat can review.', 'Name one with --review.', EXIT.inconclusive);

  const impl = seatBuilder(builder, seatRegistry);
  const notices = [
    ...(builder.standsIn ? [`${impl.label} stands in as the implementer.`] : []),
    ...(standsIn ? [`${review.label} stands in as the reviewer.`] : []),
    ...seatNotices([impl, review], seatRegistry),
  ];
  return { impl, review, diffOnly: archetype.reviewer_sandbox === 'diff-only', notices };
}
