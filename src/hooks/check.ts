import { version } from '../../package.json';
import { digest } from '../common/hash.ts';
import type { RunContext } from '../engine/context.ts';
import type { Session } from '../engine/driver.ts';
import { outcomeOf } from '../engine/queries.ts';
import type { ReviewPlan } from '../engine/review/plan.ts';
import { startReview } from '../engine/review/runner.ts';
import type { Run } from '../engine/run.ts';
import type { RunState } from '../engine/state.ts';
import { readPointedRun } from '../engine/store/store.ts';
import { setPointer } from '../record/pointers.ts';
import type { ProgressStream } from '../report/progress.ts';
import { printProgress } from '../report/progress.ts';
import type { PlannedReview } from '../workflows/gate.ts';
import { analyseCase } from '../workflows/rail/cases.ts';
import { unresolvedCriticals } from '../workflows/rail/criticals.ts';
import { isRailCheck, type RailTerms } from '../workflows/rail/terms.ts';
import { TIMEOUT_SECONDS } from './hosts.ts';

/** Short of the agent's own limit, at which a block that one seat has given would be lost. */
const PATIENCE_MS = (TIMEOUT_SECONDS - 30) * 1000;

/**
 * Carries out a planned check. Where the same seats have answered on the same change, their answers are decided
 * again, so that a waiver, label or override made since then counts and nothing is paid twice.
 */
export async function checkOnce({ plan, context }: PlannedReview, stream?: ProgressStream): Promise<RunState> {
  const key = keyOf(plan, context);
  const earlier = await runAt(key, context);
  const session = await startReview(earlier ? reusing(earlier, plan) : plan, context);
  const unfollow = stream && printProgress(session.run, stream);
  const timer = setTimeout(() => void stopSeats(session), PATIENCE_MS);
  try {
    await session.settled();
  } finally {
    clearTimeout(timer);
    unfollow?.();
    await context.lifetime.end();
  }
  const { state } = session.run;
  if (state.status === 'finished' && state.participants.length > 0)
    await setPointer(context.folders, key, state.id).catch(() => {});
  return state;
}

/** An empty change is not worth a run. A kill switch's empty subject is, since its use must show. */
export function hasNothingToCheck({ start: { subject } }: ReviewPlan): boolean {
  return subject.kind === 'change' && subject.files.length === 0;
}

/** Whether the check was made, and by every reviewer that the change called for. */
export function isWhole(state: RunState): boolean {
  if (!isRailCheck(state) || state.decision?.outcome === 'inconclusive') return false;
  const { primary, peer } = analyseCase(state);
  return !primary?.out && !peer?.out;
}

async function runAt(key: string, { folders }: RunContext): Promise<Run | null> {
  const run = await readPointedRun(folders, key);
  if (!run || !isRailCheck(run.state)) return null;
  if (isWhole(run.state)) return run;
  // A seat that was out is not asked again while a block stands, unless its answer could resolve that block.
  const awaitsPeer = unresolvedCriticals(run.state, analyseCase(run.state)).length > 0;
  return outcomeOf(run.state) === 'fail' && !awaitsPeer ? run : null;
}

function reusing(run: Run, plan: ReviewPlan): ReviewPlan {
  const { id, shards, findings } = run.state;
  const lineage = { kind: 'reused', run: id } as const;
  return {
    ...plan,
    start: { ...plan.start, shards, lineage },
    earlier: { run, lineage, findings: async () => findings },
  };
}

/** All that the seats are told, and who they are. */
function keyOf({ start: { subject, rules }, participants }: ReviewPlan, { project }: RunContext): string {
  const { rubrics, sandbox } = rules.workflow as Partial<RailTerms>;
  const seats = participants.map((participant) => [participant, project.config.seats[participant.seat]]);
  const sent = subject.files.flatMap(({ path, skipped }) => (skipped ? [] : path));
  const terms = [version, rubrics, sandbox, rules.lang, rules.guidelines, seats];
  return `hook-${digest([terms, subject.id, sent, subject.hits])}`;
}

async function stopSeats(session: Session): Promise<void> {
  const waiting = session.run.state.turns.filter(({ status }) => status === 'running');
  await Promise.allSettled(waiting.map(({ participant }) => session.send({ type: 'stop', participant })));
}
