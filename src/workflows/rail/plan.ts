import { messageOf } from '../../common/errors.ts';
import type { SeatRef } from '../../config/config.ts';
import { archetypeOf, rolesOf } from '../../config/matrix.ts';
import { refuseConfined } from '../../engine/confinement.ts';
import { baseRules, type RunContext } from '../../engine/context.ts';
import type { Rules, RunStart } from '../../engine/events.ts';
import type { ReviewPlan } from '../../engine/review.ts';
import { planShards } from '../../engine/shard-plan.ts';
import { type AuditRecord, readAudit } from '../../record/audit/audit.ts';
import { promotedSeats } from '../../record/audit/promotions.ts';
import type { Shard, Subject } from '../../subject/subject.ts';
import { docketsFor } from './amend.ts';
import { readGraceHours } from './grace.ts';
import { readPolicies } from './policies.ts';
import { whyAdvisory } from './predicates.ts';
import { seatRail } from './seats.ts';
import type { Disabled, RailRole, Terms } from './terms.ts';
import { changedFiles, pathsOf, type Tiering, tierOf } from './tier.ts';

export interface RailManner {
  ci?: boolean;
  /** L2, whatever the change. */
  p0?: boolean;
  /** Both reviewers, whatever the tier. */
  both?: boolean;
  acceptNewWaivers?: boolean;
  /** Only this seat reviews, as the peer, whatever the tier and its own record. */
  alone?: SeatRef;
}

const REVIEWERS: Record<Tiering['tier'], RailRole[]> = { L0: [], L1: ['primary'], L2: ['primary', 'peer'] };

/** The subject may still be freezing: the policies are read meanwhile. */
export async function planRail(
  frozen: Subject | Promise<Subject>,
  manner: RailManner,
  context: RunContext,
): Promise<ReviewPlan> {
  const { ci = false, p0 = false, both = false, acceptNewWaivers = false, alone } = manner;
  const [subject, { tiers, rubrics, matrix }] = await Promise.all([frozen, readPolicies(context)]);
  const common = await baseRules(context, subject);
  const graceHours = readGraceHours();
  const files = changedFiles(subject);
  const tiering = tierOf(files, tiers, p0);
  const archetype = archetypeOf(matrix, pathsOf(files));

  const wanted: RailRole[] = alone ? ['peer'] : REVIEWERS[both ? 'L2' : tiering.tier];
  const roles = wanted.length > 0 && planShards(subject, [], []).length > 0 ? wanted : [];
  const named = { ...context.project.config.rail, ...(alone && { peer: alone }) };
  const { participants, notes } = await seatRail(roles, named, context);
  refuseConfined(participants, context);
  const seats = participants.map(({ seat }) => context.seatRegistry.seat(seat));
  const shards = roles.length > 0 ? planShards(subject, seats, common.guidelines) : [];

  const peer = alone ? undefined : participants.find(({ persona }) => persona.title === 'peer');
  const records = peer === undefined ? [] : await readHistory(context, notes);
  const asOf = context.world.now();
  const advisory =
    peer === undefined ? [] : whyAdvisory({ peer, archetype, limits: matrix.predicates, records, now: asOf });
  if (advisory.length > 0) notes.push(`The peer only advises here: ${advisory.join('; ')}.`);
  const modelOf = (name: string): string | null =>
    (participants.find(({ seat }) => seat === name) ?? context.project.config.seats[name])?.model ?? null;
  const workflow: Terms = {
    ...tiering,
    archetype: archetype.name,
    roles: rolesOf(matrix, archetype, tiering.tier === 'L2' ? promotedSeats(records, modelOf) : []),
    sandbox: archetype.reviewer_sandbox,
    rubrics,
    advisory,
    advisorySeat: archetype.advisory_only ? null : (peer?.seat ?? null),
    dockets: docketsFor(subject, records),
    asOf,
    graceHours,
  };
  const rules = { ...common, quorum: Math.max(1, participants.length), ci, acceptNewWaivers, workflow };
  return { start: startOf(subject, shards, rules), participants, notes };
}

/** A run that looks at nothing, and says so. */
export async function planDisabled(reason: string, context: RunContext): Promise<ReviewPlan> {
  const nothing = { snapshot: null, files: [], background: [], notes: [], hits: [] };
  const subject: Subject = { kind: 'question', description: 'nothing', id: context.world.token(), ...nothing };
  const workflow: Disabled = { disabled: reason };
  return {
    start: startOf(subject, [], { ...(await baseRules(context, subject)), workflow }),
    participants: [],
    notes: [],
  };
}

/** Without its history the rail is at its strictest: no label, grace or predicate lifts a block. */
function readHistory({ folders }: RunContext, notes: string[]): Promise<AuditRecord[]> {
  return readAudit(folders).catch((error: unknown) => {
    notes.push(`No label or predicate applies. ${messageOf(error)} See \`council audit verify\`.`);
    return [];
  });
}

function startOf(subject: Subject, shards: Shard[], rules: Rules): RunStart {
  return { kind: 'rail', request: '', subject, shards, rules, lineage: null, parent: null, scripted: false };
}
