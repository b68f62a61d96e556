import pLimit from 'p-limit';

export type LoginQueue = <T>(step: () => Promise<T>) => Promise<T>;

const LONGEST_HOLD_MS = 10_000;

/**
 * Lets one step through at a time. A subscription's refresh token works once, so two processes that renew it
 * together log the user out. A step that hangs holds the others up only briefly.
 */
export function createLoginQueue(): LoginQueue {
  const oneAtATime = pLimit(1);
  return (step) =>
    new Promise((resolve, reject) => {
      const hold = (release: () => void): void => {
        setTimeout(release, LONGEST_HOLD_MS).unref();
        void step().then(resolve, reject).then(release);
      };
      void oneAtATime(() => new Promise<void>(hold));
    });
}
