import { CouncilError } from '../common/errors.ts';
import type { Folders } from '../config/folders.ts';
import { readRun } from '../engine/store/store.ts';
import { summaryOf } from '../engine/store/summary.ts';
import { isReview, listRuns, matchRun, readSummary } from '../record/runs.ts';
import type { RunSummary } from '../record/summary.ts';
import { loadWorkflow, WORKFLOWS } from './registry.ts';
import type { Composite, RunPosition } from './workflow.ts';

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
    const [other] = listRuns(folders, (run) => !isInner(run), 1);
    if (other) {
      throw new CouncilError(
        `No stored run is of a kind that this command takes. The latest is the ${other.kind} run ${other.id}.`,
        '`council "your request"` holds a council, and `council runs` lists what is stored.',
      );
    }
    throw new CouncilError('No review is stored for this repository yet.', 'Start one; `council --help` shows how.');
  }
  const id = matchRun(folders, idOrPrefix);
  const summary = readSummary(folders, id) ?? (isReview(folders, id) ? summaryOf(readRun(folders, id).state) : null);
  if (summary) return summary;
  throw new CouncilError(`Run ${id} ended before it had stored anything.`, 'Start it again.');
}

/** The phase run, pair or fix that an inner run is a part of, where that is still stored; else the run itself. */
export async function ownerOf(folders: Folders, run: RunSummary): Promise<RunSummary> {
  const parent = run.parent !== null && isInner(run) ? readSummary(folders, run.parent) : null;
  return parent && (await compositeOf(parent)) ? parent : run;
}

/** Null for a run that is one review, or a builder's turns. */
export async function compositeOf(run: RunSummary): Promise<Composite | null> {
  return isInner(run) ? null : ((await loadWorkflow(run.kind)).composite ?? null);
}

/** The review that holds a run's findings: the run itself, or the latest one of a phase run, pair or fix. */
export async function reviewOfRun(folders: Folders, run: RunSummary): Promise<string> {
  const composite = await compositeOf(run);
  const review = composite ? await composite.reviewOf(run.id, folders) : run.id;
  if (review) return review;
  throw new CouncilError(
    `The ${run.kind} run ${run.id} has had no review yet.`,
    `\`council resume ${run.id}\` carries it on.`,
  );
}

/** Where a run stands now, which its stored summary cannot know once a process is killed or a patch is applied. */
export async function positionOf(folders: Folders, run: RunSummary): Promise<RunPosition> {
  const { id, outcome } = run;
  try {
    const composite = await compositeOf(run);
    if (composite) return await composite.positionOf(id, folders);
  } catch (error) {
    // One run that cannot be read must not hide the others. `council show` gives the cause.
    if (!(error instanceof CouncilError)) throw error;
    return { state: 'unreadable', outcome: 'inconclusive', isOpen: false };
  }
  const state = outcome === 'running' || outcome === 'interrupted' ? outcome : 'finished';
  return { state, outcome, isOpen: outcome === 'running' };
}

/** The runs that hold work or wait for a step, with the runs within them and those that they work on. */
export async function runsInUse(folders: Folders): Promise<Set<string>> {
  const runs = listRuns(folders);
  const open = new Set<string>();
  for (const run of runs) if ((await positionOf(folders, run)).isOpen) open.add(run.id);
  const sources = new Set(runs.flatMap(({ id, parent }) => (open.has(id) && parent) || []));
  const within = runs.filter(({ parent }) => parent !== null && (open.has(parent) || sources.has(parent)));
  return new Set([...open, ...sources, ...within.map(({ id }) => id)]);
}
