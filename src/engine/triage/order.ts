import type { Run } from '../run.ts';

const queues = new WeakMap<Run, Promise<unknown>>();

/** Runs `work` after what was queued before it. The user's word and the seats' findings wait here, so each sees the last. */
export function inOrder<T>(run: Run, work: () => T | Promise<T>): Promise<T> {
  const done = (queues.get(run) ?? Promise.resolve()).then(work);
  queues.set(run, Promise.allSettled([done]));
  return done;
}
