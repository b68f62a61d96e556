import { CouncilError } from '../common/errors.ts';
import type { Folders } from '../config/folders.ts';
import { readRun } from '../engine/store/store.ts';
import { summaryOf } from '../engine/store/summary.ts';
import { isReview, listRuns, matchRun, readSummary } from '../record/runs.ts';
import type { RunSummary } from '../record/summary.ts';
import { loadWorkflow, WORKFLOWS } from './registry.ts';

/** Whether the run is a builder's turns or a review within another run, which lists and resumes it. */
export function isInner({ kind, parent }: Pick<RunSummary, 'kind' | 'parent'>): boolean {
  return parent !== null && !WORKFLOWS.some(({ name, followsRun }) => name === kind && followsRun);
}

/** The run that an id or its start names. Without one, the latest that `fits` and is no part of another. */
export function pickRun(
  folders: Folders,
  idOrPrefix: string | null,
  fits: (run: RunSummary) => boolean = () => true,
): RunSummary {
  if (idOrPrefix === null) {
    const [latest] = listRuns(folders, (run) => !isInner(run) && fits(run), 1);
    if (latest) return latest;
    throw new CouncilError('No review is stored for this repository yet.', 'Start one; `council --help` shows how.');
  }
  const id = matchRun(folders, idOrPrefix);
  const summary = readSummary(folders, id) ?? (isReview(folders, id) ? summaryOf(readRun(folders, id).state) : null);
  if (summary) return summary;
  throw new CouncilError(`Run ${id} ended before it had stored anything.`, 'Start it again.');
}

/** The run that an inner run is a part of, where that is still stored and of its kind; else the run itself. */
export function ownerOf(folders: Folders, run: RunSummary): RunSummary {
  const parent = run.parent === null ? null : readSummary(folders, run.parent);
  return isInner(run) && parent?.kind === run.kind && !isReview(folders, parent.id) ? parent : run;
}

/** The review that holds a run's findings: the run itself, or the latest one of a phase run, pair or fix. */
export async function reviewOfRun(folders: Folders, run: RunSummary): Promise<string> {
  const workflow = await loadWorkflow(run.kind);
  if (isInner(run) || !workflow.reviewOf) return run.id;
  const review = await workflow.reviewOf(run.id, folders);
  if (review) return review;
  throw new CouncilError(
    `The ${run.kind} run ${run.id} has had no review yet.`,
    `\`council resume ${run.id}\` carries it on.`,
  );
}
