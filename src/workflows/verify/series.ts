import { join } from 'node:path';
import { CouncilError } from '../../common/errors.ts';
import { digest } from '../../common/hash.ts';
import type { Folders } from '../../config/folders.ts';
import { requireStore } from '../../engine/confinement.ts';
import type { RunContext } from '../../engine/context.ts';
import type { Run } from '../../engine/run.ts';
import type { RunState } from '../../engine/state.ts';
import { readRun } from '../../engine/store/store.ts';
import { tryLock } from '../../record/lock.ts';
import { getPointer, setPointer } from '../../record/pointers.ts';
import { isVerification, MOST_ITERATIONS } from './terms.ts';
import { isIteration } from './verdict.ts';

/** The iterations of one task and stage. */
export interface Series {
  task: string;
  stage: string;
}

/** Holds the series while the context lasts, so that no two processes take the same number. Gives its last iteration. */
export async function holdSeries(series: Series, { folders, lifetime }: RunContext): Promise<Run | null> {
  const name = `Task "${series.task}", stage "${series.stage}"`;
  requireStore(folders);
  const release = tryLock(join(folders.stateFolder, `verify-${digest(keyOf(series))}.lock`));
  if (!release)
    throw new CouncilError(`${name} is being verified already.`, 'Let that command finish, then run again.');
  lifetime.onEnd(release);
  const last = await lastOf(series, folders);
  if (iterationAfter(last) <= MOST_ITERATIONS) return last;
  throw new CouncilError(
    `${name} has had its ${MOST_ITERATIONS} iterations.`,
    `\`council show ${last?.state.id}\` prints the last. Put what is still open to a full council: \`council "review this"\`.`,
  );
}

export function iterationAfter(last: Run | null): number {
  return (last && isVerification(last.state) ? (last.state.rules.workflow.iteration ?? 0) : 0) + 1;
}

/** A stored run that has not counted yet may still become its iteration. */
export async function rejoinSeries({ state }: Run, context: RunContext): Promise<void> {
  const series = seriesOf(state);
  if (series && isVerification(state) && !isIteration(state)) await holdSeries(series, context);
}

/** Makes the run its series' latest iteration, unless it reviewed nothing: an outage costs no iteration. */
export async function recordIteration({ state }: Run, { folders }: RunContext): Promise<void> {
  const series = seriesOf(state);
  if (!series || !isVerification(state) || !isIteration(state)) return;
  // A resumed run may have been overtaken by a later one.
  if (state.rules.workflow.iteration !== iterationAfter(await lastOf(series, folders))) return;
  await setPointer(folders, keyOf(series), state.id);
}

function seriesOf(state: RunState): Series | null {
  if (!isVerification(state)) return null;
  const { task, stage, iteration } = state.rules.workflow;
  return task && stage && iteration ? { task, stage } : null;
}

async function lastOf(series: Series, folders: Folders): Promise<Run | null> {
  const id = await getPointer(folders, keyOf(series));
  return id === null ? null : readRun(folders, id);
}

function keyOf({ task, stage }: Series): string {
  return JSON.stringify(['verify', task.toLowerCase(), stage.toLowerCase()]);
}
