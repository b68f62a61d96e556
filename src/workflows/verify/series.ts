import { join } from 'node:path';
import { CouncilError } from '../../common/errors.ts';
import { digest } from '../../common/hash.ts';
import type { Folders } from '../../config/folders.ts';
import { requireStore } from '../../engine/confinement.ts';
import type { RunState } from '../../engine/state.ts';
import { readRun } from '../../engine/store/store.ts';
import { tryLock } from '../../record/lock.ts';
import { getPointer, setPointer } from '../../record/pointers.ts';
import { MOST_ITERATIONS, openingOf } from './opening.ts';
import { isIteration } from './verdict.ts';

/** The iterations of one task and stage, held so that no two processes take the same number. */
export interface Series {
  previous: RunState | null;
  iteration: number;
  /** Makes the run this iteration, unless it reviewed nothing: an outage costs no iteration. */
  record(state: RunState): Promise<void>;
  release(): void;
}

export async function holdSeries(folders: Folders, task: string, stage: string): Promise<Series> {
  const key = JSON.stringify(['verify', task.toLowerCase(), stage.toLowerCase()]);
  const name = `Task "${task}", stage "${stage}"`;
  requireStore(folders);
  const release = tryLock(join(folders.stateFolder, `verify-${digest(key)}.lock`));
  if (!release)
    throw new CouncilError(`${name} is being verified already.`, 'Let that command finish, then run again.');
  try {
    const last = await getPointer(folders, key);
    const previous = last === null ? null : (await readRun(folders, last)).state;
    const iteration = (previous ? (openingOf(previous).iteration ?? 0) : 0) + 1;
    if (iteration > MOST_ITERATIONS) {
      throw new CouncilError(
        `${name} has had its ${MOST_ITERATIONS} iterations.`,
        `\`council show ${last}\` prints the last. Put what is still open to a full council: \`council "review this"\`.`,
      );
    }
    const record = async (state: RunState): Promise<void> => {
      // A resumed run may have been overtaken by a later one.
      if (isIteration(state) && openingOf(state).iteration === iteration) await setPointer(folders, key, state.id);
    };
    return { previous, iteration, record, release };
  } catch (error) {
    release();
    throw error;
  }
}
