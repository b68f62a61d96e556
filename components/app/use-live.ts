import { useCallback, useEffect, useMemo, useReducer, useSyncExternalStore } from 'react';
import type { Driver } from '../../src/engine/driver.ts';
import type { Run } from '../../src/engine/run.ts';
import type { RunState } from '../../src/engine/state.ts';

type Subscribe = (changed: () => void) => () => void;

// Ink's cost is by the frame, however little changed, so the room's CPU time follows this pause.
const PAUSE_MS = 90;
const CLOCK_MS = 1000;

/** A run's state as it grows. */
export function useRun(run: Run): RunState {
  const subscribe = useCallback<Subscribe>((changed) => paced((listener) => run.subscribe(listener), changed), [run]);
  return useSyncExternalStore(subscribe, () => run.state);
}

/** Renders again when a workflow or any of its runs has changed. */
export function useDriver<Work extends Driver>(driver: Work, runsOf: (driver: Work) => readonly Run[]): void {
  const store = useMemo(() => {
    let changes = 0;
    const subscribe: Subscribe = (changed) =>
      paced(
        (listener) => followDriver(driver, () => runsOf(driver), listener),
        () => {
          changes += 1;
          changed();
        },
      );
    return { subscribe, changes: (): number => changes };
  }, [driver, runsOf]);
  useSyncExternalStore(store.subscribe, store.changes);
}

/** Renders again each second, for a clock that is on screen. */
export function useTicks(isRunning: boolean): void {
  const [, tick] = useReducer((ticks: number) => ticks + 1, 0);
  useEffect(() => {
    const timer = isRunning ? setInterval(tick, CLOCK_MS).unref() : undefined;
    return () => clearInterval(timer);
  }, [isRunning]);
}

function followDriver(driver: Driver, runs: () => readonly Run[], changed: () => void): () => void {
  const followed = new Map<Run, () => void>();
  const follow = (): void => {
    for (const run of runs()) if (!followed.has(run)) followed.set(run, run.subscribe(changed));
    changed();
  };
  const stop = driver.subscribe(follow);
  follow();
  return () => {
    for (const leave of [stop, ...followed.values()]) leave();
  };
}

/** The pause begins once a frame is drawn, so that on a slow machine drawing never starves the seats' streams. */
function paced(subscribe: Subscribe, changed: () => void): () => void {
  let timer: NodeJS.Timeout | undefined;
  let isDue = false;
  const pause = (): void => {
    timer = setTimeout(draw, PAUSE_MS);
  };
  const draw = (): void => {
    timer = isDue ? setTimeout(pause) : undefined;
    if (!isDue) return;
    isDue = false;
    changed();
  };
  const stop = subscribe(() => {
    isDue = true;
    timer ??= setTimeout(draw);
  });
  return () => {
    clearTimeout(timer);
    stop();
  };
}
