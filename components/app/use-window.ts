import { useStdout } from 'ink';
import { useCallback, useSyncExternalStore } from 'react';
import type { Size } from '../text/row.ts';

/** The terminal's size. Unlike `useWindowSize`, it renders before Ink can draw a frame that is too tall. */
export function useWindow(): Size {
  const { stdout } = useStdout();
  const subscribe = useCallback(
    (changed: () => void) => {
      stdout.on('resize', changed);
      return () => void stdout.off('resize', changed);
    },
    [stdout],
  );
  return {
    width: useSyncExternalStore(subscribe, () => stdout.columns || 80),
    height: useSyncExternalStore(subscribe, () => stdout.rows || 24),
  };
}
