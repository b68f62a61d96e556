import { messageOf } from '../../common/errors.ts';
import type { SeatRef } from '../../config/config.ts';
import { archetypeOf, rolesOf } from '../../config/matrix.ts';
import { requireStore } from '../../engine/confinement.ts';
import { type RunContext } from '../../engine/context.ts';
import type { ReviewOrder, ReviewSetup } from '../../engine/review/kind.ts';
import { planShards } from '../../engine/review/shard-plan.ts';
import { type AuditRecord } from '../../record/audit/audit.ts';
import { promotedSeats } from '../../record/audit/promotions.ts';
import { readGraceHours } from './blocking.ts';
import { earlierCriticalsIn } from './criticals.ts';
import { readPolicies } from './policies.ts';
import { whyAdvisory } from './predicates.ts';
import { readRailRecords } from './records.ts';
import { labelHistoriesFor } from './refresh.ts';
import { seatRail } from './seats.ts';
import type { RailRole, RailTerms } from './terms.ts';
import { changedFiles, pathsOf, type Tiering, tierOf } from './tier.ts';

export interface RailChoices {
  /** L2, whatever the change. */
  p0?: boolean;
  /** Both reviewers, whatever the tier. */
  both?: boolean;
  /** Only this seat reviews, as the peer, whatever the tier and its own record. */
  alone?: SeatRef;
}

const REVIEWERS: Record<Tiering['tier'], RailRole[]> = { L0: [], L1: ['primary'], L2: ['primary', 'peer'] };

export async function setUpRail(
  { subject, input }: ReviewOrder<RailChoices>,
  context: RunContext,
): Promise<ReviewSetup<RailTerms>> {
  const { p0 = false, both = false, alone } = input;
  const { tiers, rubrics, matrix } = await readPolicies(context);
  const graceHours = readGraceHours();
  const files = changedFiles(subject);
  const { records, warnings } = alone ? { records: [], warnings: [] } : await readHistory(context);
  const earlierCriticals = earlierCriticalsIn(subject, records);
  const tiering = tierOf(files, tiers, p0 ? '--p0' : earlierCriticals[0] && 'an open critical finding');
  const archetype = archetypeOf(matrix, pathsOf(files));

  const wanted: RailRole[] = alone ? ['peer'] : REVIEWERS[both ? 'L2' : tiering.tier];
  const roles = wanted.length > 0 && planShards(subject, [], []).length > 0 ? wanted : [];
  const named = { ...context.project.config.rail, ...(alone && { peer: alone }) };
  const { participants, notes } = await seatRail(roles, named, context);
  if (participants.length > 0) requireStore(context.folders);

  const peer = alone ? undefined : participants.find(({ position }) => position === 'peer');
  notes.push(...warnings);
  const asOf = context.world.now();
  const advisory =
    peer === undefined ? [] : whyAdvisory({ peer, archetype, limits: matrix.predicates, records, now: asOf });
  if (advisory.length > 0)
    notes.push(`The peer only advises here, unless a finding is critical: ${advisory.join('; ')}.`);

  const modelOf = (name: string): string | null =>
    (participants.find(({ seat }) => seat === name) ?? context.project.config.seats[name])?.model ?? null;
  const terms: RailTerms = {
    ...tiering,
    archetype: archetype.name,
    roles: rolesOf(matrix, archetype, tiering.tier === 'L2' ? promotedSeats(records, modelOf) : []),
    // On trial the patch holds the whole file, and a seat without file tools cannot look the answers up.
    sandbox: alone ? 'diff-only' : archetype.reviewer_sandbox,
    rubrics,
    advisory,
    advisorySeat: archetype.advisory_only ? null : (peer?.seat ?? null),
    dockets: labelHistoriesFor(subject, records),
    earlierCriticals,
    asOf,
    graceHours,
  };
  const rules = { quorum: Math.max(1, participants.length) };
  return { participants, notes, terms, rules, ...(roles.length === 0 && { shards: [] }) };
}

/** Without its history no label, grace or predicate lifts a block. */
async function readHistory({ folders }: RunContext): Promise<{ records: AuditRecord[]; warnings: string[] }> {
  try {
    return { records: await readRailRecords(folders), warnings: [] };
  } catch (error) {
    const lost = 'No label or predicate applies, and earlier checks are not known.';
    return { records: [], warnings: [`${lost} ${messageOf(error)} See \`council audit verify\`.`] };
  }
}
