import type { Preset, Route } from '../../config/presets/preset.ts';
import { baseRules, type RunContext } from '../../engine/context.ts';
import { isWebRun } from '../../engine/queries.ts';
import type { ReviewPlan } from '../../engine/review.ts';
import type { Run } from '../../engine/run.ts';
import { planShards } from '../../engine/shard-plan.ts';
import { howToAddASeat } from '../../seats/catalogue.ts';
import { maskSecrets } from '../../subject/secrets/scan.ts';
import type { Subject } from '../../subject/subject.ts';
import { findPrecedent } from './reuse.ts';
import { rosterOf, seatCouncil } from './roster.ts';

export interface Matter {
  request: string;
  route: Route;
  preset: Preset;
  subject: Subject;
}

export interface Manner {
  ci?: boolean;
  /** Ask again even where an earlier run could serve. */
  fresh?: boolean;
  acceptNewWaivers?: boolean;
  scripted?: boolean;
  /** The run whose findings a builder has worked on: it is the previous review, and the parent. */
  after?: Run;
}

export interface Plan extends ReviewPlan {
  /** The run that `start.lineage` names. */
  earlier: Run | null;
}

export async function planCouncil(
  { route, preset, subject, ...matter }: Matter,
  manner: Manner,
  context: RunContext,
): Promise<Plan> {
  const { project, seatRegistry, world } = context;
  const { config } = project;
  const doneWhen = subject.kind === 'change' || subject.kind === 'patch' ? config.done_when : [];
  if (doneWhen.length > 0) project.requireTrust({ commands: true });

  const [request, common, { participants, quorum, notes }] = await Promise.all([
    maskSecrets(matter.request),
    baseRules(context, subject, doneWhen),
    rosterOf(manner.after) ?? seatCouncil(config, preset, seatRegistry, isWebRun(preset, subject)),
  ]);
  const { ci = false, acceptNewWaivers = false, scripted = false } = manner;
  const extraRounds = config.extra_rounds;
  const rules = { ...common, preset, route, quorum, extraRounds, ci, acceptNewWaivers };
  const precedent = manner.fresh
    ? null
    : await findPrecedent({ request, subject, rules, participants, startedAt: world.now() }, context, manner.after);

  const lineage = precedent?.lineage ?? null;
  const earlier = precedent?.earlier ?? null;
  const carried = new Set(lineage?.kind === 'incremental' ? lineage.carriedFiles : []);
  const members = participants.filter(({ role }) => role === 'member').map(({ seat }) => seatRegistry.seat(seat));
  const unread = subject.files.filter(({ path }) => !carried.has(path));
  const shards =
    earlier && lineage?.kind === 'reused'
      ? earlier.state.shards
      : planShards(subject, members, rules.guidelines, unread);
  return {
    start: {
      kind: 'council',
      request,
      subject,
      shards,
      rules,
      lineage,
      parent: manner.after?.state.id ?? null,
      scripted,
    },
    participants,
    notes: [...notes, ...(members.length === 0 ? [howToAddASeat()] : [])],
    earlier,
    reused: lineage?.kind === 'reused' ? earlier : null,
  };
}
