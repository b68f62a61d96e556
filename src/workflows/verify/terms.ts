import type { Author } from '../../engine/events.ts';
import type { RunState } from '../../engine/state.ts';

/** What a verification settles before it begins, and stores with its run. */
export type VerifyTerms = {
  task: string | null;
  stage: string | null;
  /** Null for the floor alone, which is no iteration. */
  iteration: number | null;
  author: Author;
  /** The layer of the configuration that named the peer. */
  namedBy: 'flag' | 'project' | 'user' | null;
  /** Fingerprints of the last iteration's floor findings, which are not new when they come up again. */
  knownFloor: string[];
  /** The run's request says what the work was meant to do. */
  hasIntent?: boolean;
};

export const MOST_ITERATIONS = 3;

export type VerifyState = RunState<VerifyTerms>;

export function isVerification(state: RunState): state is VerifyState {
  return state.kind === 'verify';
}
