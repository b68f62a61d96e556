import { useInput, usePaste } from 'ink';
import { useCallback, useEffect, useReducer, useRef } from 'react';
import type { InputTarget } from '../keys/dispatch.ts';
import { type Input, inputsOf } from '../keys/key-names.ts';
import type { Device } from './controls.ts';

/**
 * Hands over one input for each render. Keys can arrive together, and each must meet the screen that the one before it
 * left: the text after `d` belongs to a dialog that is not there yet. Returns the way for a screen to ask for the input.
 */
export function useInputQueue(
  device: Device,
  handle: (input: Input, target: InputTarget) => void,
): (target: InputTarget) => void {
  const waiting = useRef<Input[]>([]);
  const target = useRef<InputTarget | null>(null);
  const isRendering = useRef(false);
  const [handled, countOne] = useReducer((count: number) => count + 1, 0);
  const settled = useRef(0);

  const next = (): void => {
    if (isRendering.current || !target.current) return;
    const input = waiting.current.shift();
    if (!input) return;
    isRendering.current = true;
    countOne();
    handle(input, target.current);
  };
  const receive = (inputs: Input[]): void => {
    if (inputs.some((input) => 'key' in input && input.key === 'ctrl+c')) return device.quit();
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

  return useCallback((front) => {
    // What was typed before the first screen came is handled now.
    if (!target.current && waiting.current.length > 0) countOne();
    target.current = front;
  }, []);
}
