import { CouncilError } from '../../common/errors.ts';
import type { Folders } from '../../config/folders.ts';
import { outcomeOf } from '../../engine/queries.ts';
import type { Run } from '../../engine/run.ts';
import type { RunState } from '../../engine/state.ts';
import { readRun } from '../../engine/store/store.ts';
import { readAction } from '../../record/audit/audit.ts';
import { isReview, listRunsAfter, runIds, workerOf } from '../../record/runs.ts';
import type { RunSummary } from '../../record/summary.ts';
import { ownerOf, pickRun } from '../stored-runs.ts';
import type { RunPosition } from '../workflow.ts';
import { fixWorktree } from './patch.ts';

/** Stored with a fix. One that format 1 stored has none, and was for all that counted. */
export interface FixTerms {
  /** The findings that the builder was given, by their ids in the source. */
  findings: string[];
  /** The user named them. Otherwise they follow the source's triage until there is a patch. */
  named: boolean;
}

/** The run whose findings are meant. While a patch waits, its fix and that fix's review stand for the run that it is for. */
export async function findSource(folders: Folders, idOrPrefix: string | null): Promise<Run> {
  // A phase run or a pair has a builder of its own.
  const named = pickRun(folders, idOrPrefix, ({ id }) => isReview(folders, id));
  const run = await ownerOf(folders, named);
  if (!isReview(folders, run.id)) {
    throw new CouncilError(
      `Run ${run.id} is a ${run.kind} run, whose own builder fixes its findings.`,
      `\`council show ${run.id}\` says how it goes on.`,
    );
  }
  if (run.parent !== null && fixWorktree(folders, run.parent)) return readRun(folders, run.parent);
  if (run.kind !== 'fix' || run.parent === null) return readRun(folders, run.id);
  const isApplied = (await fixPosition(run.id, folders)).state === 'applied';
  return readRun(folders, (isApplied && (await reviewOfFix(run.id, folders))) || run.parent);
}

/** The latest run for which a builder's work waits, whatever has been reviewed since. */
export function findWaiting(folders: Folders): string | null {
  return runIds(folders).find((id) => fixWorktree(folders, id)) ?? null;
}

/** The fixes of a run that began after a given run, newest first. Only the newest can hold its worktree. */
export function fixesOf(folders: Folders, source: string | null, after: string): RunSummary[] {
  return listRunsAfter(folders, after).filter(({ kind, parent }) => kind === 'fix' && parent === source);
}

export function termsOf({ rules }: RunState): FixTerms | undefined {
  return rules.workflow as FixTerms | undefined;
}

export async function reviewOfFix(id: string, folders: Folders): Promise<string | null> {
  const latest = listRunsAfter(folders, id).find(({ parent }) => parent === id);
  // Format 1 stored the review under the source.
  const review = latest?.id ?? readRun(folders, id).state.decision?.facts.review;
  return typeof review === 'string' && isReview(folders, review) ? review : null;
}

export async function fixPosition(id: string, folders: Folders): Promise<RunPosition> {
  if (workerOf(folders, id) !== null) return { state: 'running', outcome: 'running', isOpen: true };
  const fix = readRun(folders, id).state;
  const review = await readReview(id, folders);
  const isReviewed = review?.state.status === 'finished';
  const outcome = isReviewed ? outcomeOf(review.state) : 'inconclusive';
  const next = fixesOf(folders, fix.parent, id).at(-1);
  const worktree = !next && fix.parent !== null && fixWorktree(folders, fix.parent);
  if (worktree && isReviewed) return { state: 'waiting', outcome, isOpen: true };
  if (worktree || (!next && fix.turns.length === 0 && !review))
    return { state: 'interrupted', outcome: 'interrupted', isOpen: Boolean(worktree) };

  const applied = (await readAction(folders, 'fix')).findLast(({ run, at }) => {
    const time = new Date(at).getTime();
    return run === fix.parent && time >= fix.startedAt && time < (next?.startedAt ?? Infinity);
  });
  if (applied) return { state: applied.waiting ? 'partly_applied' : 'applied', outcome, isOpen: false };
  if (fix.status === 'finished' && !fix.decision) return { state: 'unchanged', outcome: 'fail', isOpen: false };
  return { state: next ? 'superseded' : 'discarded', outcome, isOpen: false };
}

export async function readReview(id: string, folders: Folders): Promise<Run | null> {
  const review = await reviewOfFix(id, folders);
  return review === null ? null : readRun(folders, review);
}
