import { useInput, usePaste } from 'ink';
import { useEffect, useReducer, useRef } from 'react';
import { type Input, inputsOf } from '../keys/key-names.ts';

/**
 * Hands over one input for each render. Keys can arrive together, and each must meet the screen that the one before it
 * left: the text after `d` belongs to a dialog that is not there yet.
 */
export function useInputQueue(handle: (input: Input) => void): void {
  const waiting = useRef<Input[]>([]);
  const isRendering = useRef(false);
  const [handled, countOne] = useReducer((count: number) => count + 1, 0);
  const settled = useRef(0);

  const next = (): void => {
    const input = isRendering.current ? undefined : waiting.current.shift();
    if (!input) return;
    isRendering.current = true;
    countOne();
    handle(input);
  };
  const receive = (inputs: Input[]): void => {
    waiting.current.push(...inputs);
    next();
  };

  useInput((text, key) => receive(inputsOf(text, key)));
  usePaste((paste) => receive([{ paste }]));
  useEffect(() => {
    if (settled.current === handled) return;
    settled.current = handled;
    isRendering.current = false;
    next();
  });
}
