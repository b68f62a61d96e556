import { setFlagsFromString } from 'node:v8';
import { useEffect } from 'react';

/**
 * Ink leaves megabytes of garbage a frame, and V8 would let the heap grow to four times what is alive before it collects.
 * This waits for a run, since modules that load after a flag has changed lose their compiled code.
 */
export function useSmallHeap(): void {
  useEffect(() => setFlagsFromString('--heap-growing-percent=50'), []);
}
