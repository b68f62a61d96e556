import type { SeatRef } from '../../config/config.ts';
import { refuseConfined } from '../../engine/confinement.ts';
import { baseRules, type RunContext } from '../../engine/context.ts';
import type { Lineage } from '../../engine/events.ts';
import type { ReviewPlan } from '../../engine/review.ts';
import { toReviewer } from '../../engine/seating.ts';
import { planShards } from '../../engine/shard-plan.ts';
import type { Subject } from '../../subject/subject.ts';
import type { Opening } from './opening.ts';
import { choosePeer, identifyAuthor } from './peer.ts';
import type { Series } from './series.ts';

export interface VerifyOptions {
  author?: SeatRef | null;
  peer?: SeatRef | null;
  task?: string | null;
  stage?: string | null;
  floorOnly?: boolean;
  ci?: boolean;
  acceptNewWaivers?: boolean;
}

export async function planVerification(
  subject: Subject,
  options: VerifyOptions,
  series: Series | null,
  context: RunContext,
): Promise<ReviewPlan> {
  const { task = null, stage = null, floorOnly = false, ci = false, acceptNewWaivers = false } = options;
  const { project, seatRegistry } = context;
  const doneWhen = subject.kind === 'documents' ? [] : project.config.done_when;
  if (doneWhen.length > 0) project.requireTrust({ commands: true });

  const author = identifyAuthor(options.author ?? null, context);
  const [common, { peer, namedBy }] = await Promise.all([
    baseRules(context, subject, doneWhen),
    floorOnly ? { peer: null, namedBy: null } : choosePeer(options.peer ?? null, author, context),
  ]);
  const rules = { ...common, ci, acceptNewWaivers, author, reviewerRules: true };
  const shards = peer ? planShards(subject, [seatRegistry.seat(peer.seat)], rules.guidelines) : [];
  const participants = peer ? [toReviewer(peer, seatRegistry, 'adversarial peer')] : [];
  refuseConfined(participants, context);
  const previous = series?.previous;
  const lineage: Lineage | null = previous
    ? { kind: 'incremental', run: previous.id, carriedFiles: [], scores: [] }
    : null;
  const workflow: Opening = {
    task,
    stage,
    iteration: floorOnly ? null : (series?.iteration ?? 1),
    author,
    namedBy,
    knownFloor: (previous?.findings ?? []).filter(({ floor }) => floor).map(({ fingerprint }) => fingerprint),
  };
  const request = task === null ? 'Peer verification' : `Peer verification of ${task}, stage ${stage}`;
  return {
    start: {
      kind: 'verify',
      request,
      subject,
      shards,
      rules: { ...rules, workflow },
      lineage,
      parent: null,
      scripted: false,
    },
    participants,
    notes: options.author || floorOnly ? [] : [`The author is taken to be ${author.seat}. Name another with --author.`],
  };
}
