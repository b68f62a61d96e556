import { failure } from '../failure.ts';
import type { Seat } from '../seat.ts';
import { SeatError } from './program.ts';

/** What a CLI says of its models. */
export interface ModelList {
  /** Those that council may choose, the CLI's default first. */
  offered: string[];
  /** Every name that it is known to take. */
  known: string[];
  /** The model that the user's own settings for the CLI choose. */
  configured?: string | null;
  /** Whether it refuses all other names. */
  isComplete?: boolean;
}

const START_LIMIT_S = 20;

/** A `findModels` that asks once. A CLI that cannot list has no second model, and its first turn tells why. */
export function modelFinder(seat: () => Seat, list: () => Promise<ModelList>): () => Promise<void> {
  let finding: Promise<void> | undefined;
  async function find(): Promise<void> {
    seat().models = (await withinStartLimit(list())).offered;
  }
  return () => (finding ??= find().catch(() => {}));
}

/** For a start-up that no turn's deadline covers. */
export function withinStartLimit<T>(work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const late = new SeatError(failure('timeout', `no answer within ${START_LIMIT_S} s`));
    const deadline = setTimeout(reject, START_LIMIT_S * 1000, late);
    void work.then(resolve, reject).finally(() => clearTimeout(deadline));
  });
}
