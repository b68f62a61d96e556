import { howToAddASeat } from '../../seats/catalogue.ts';
import { noteCuts } from '../../subject/guidelines/guideline.ts';
import { maskSecrets } from '../../subject/secrets/scan.ts';
import { withSecretsOf } from '../../subject/secrets/scope.ts';
import type { Answer } from '../answers/answer.ts';
import type { RunContext } from '../context.ts';
import type { Participant, RunStart } from '../events.ts';
import { proofRules, reproducedIn } from '../proofs/plan.ts';
import { baseRules, runStartOf } from '../run-start.ts';
import { seatNotices } from '../seating.ts';
import type { Procedure, ReviewKind, ReviewOrder, ReviewSetup } from './kind.ts';
import { planShards } from './shard-plan.ts';

/** All that is settled before any seat is asked. */
export interface ReviewPlan {
  procedure: Procedure;
  start: RunStart;
  participants: Participant[];
  notes: string[];
  earlier?: ReviewSetup<unknown>['earlier'];
}

/** Settles a review's rules, seats and shards. No model is asked, and nothing is stored. */
export function planReview<Input, Terms, T extends Answer>(
  kind: ReviewKind<Input, Terms, T>,
  order: ReviewOrder<Input>,
  context: RunContext,
): Promise<ReviewPlan> {
  return withSecretsOf(order.subject, () => settle(kind, order, context));
}

async function settle<Input, Terms, T extends Answer>(
  kind: ReviewKind<Input, Terms, T>,
  order: ReviewOrder<Input>,
  context: RunContext,
): Promise<ReviewPlan> {
  const { subject, ci = false, acceptNewWaivers = false } = order;
  const { project, seatRegistry } = context;
  const isCode = subject.kind === 'change' || subject.kind === 'patch';
  const commands = isCode && !kind.skipsDoneWhen ? project.config.done_when : [];
  if (commands.length > 0) project.requireTrust({ commands: true });
  const [request, usual] = await Promise.all([
    maskSecrets(order.request),
    order.rules ?? baseRules(context, subject, commands),
  ]);
  const proving = await proofRules(kind, order, usual, context);
  const given = { ...usual, ci, acceptNewWaivers, ...proving.rules, ...(kind.skipsDoneWhen && { doneWhen: [] }) };

  const {
    participants,
    notes = [],
    earlier = reproducedIn(order, context),
    ...setup
  } = await kind.setUp({ ...order, request, rules: given }, context);
  const rules = { ...given, ...setup.rules, workflow: setup.terms };
  const members = participants.filter(({ role }) => role === 'member').map(({ seat }) => seatRegistry.seat(seat));
  const carried = new Set(earlier?.lineage.carriedFiles);
  const unread = subject.files.filter(({ path }) => !carried.has(path));
  const shards =
    earlier?.lineage.kind === 'reused'
      ? earlier.run.state.shards
      : (setup.shards ?? planShards(subject, members, rules.guidelines, unread));

  const { parent } = order;
  const start = runStartOf(
    { kind: kind.name, request: setup.request ?? request, subject, shards, rules, lineage: earlier?.lineage, parent },
    context,
  );
  const cuts = noteCuts(rules.guidelines, subject, shards);
  const lacksSeats = members.length === 0 && shards.length > 0;
  return {
    procedure: kind,
    start,
    participants,
    notes: [
      ...notes,
      ...seatNotices(participants, seatRegistry),
      ...proving.notes,
      ...cuts,
      ...(lacksSeats ? [howToAddASeat()] : []),
    ],
    earlier,
  };
}
