import { useInput, usePaste } from 'ink';
import { useCallback, useEffect, useRef, useState } from 'react';
import type { InputTarget } from '../keys/dispatch.ts';
import { type Input, inputsOf } from '../keys/key-names.ts';
import type { Controls, Device } from './controls.ts';

/**
 * Hands over one input for each render. Keys can arrive together, and each must meet the screen that the one before it
 * left: the text after `d` belongs to a dialog that is not there yet. A screen asks for the input with `setTarget`.
 */
export function useInputQueue(
  device: Device,
  handle: (input: Input, target: InputTarget) => void,
): { setTarget: (target: InputTarget) => void; hold: Controls['hold'] } {
  const waiting = useRef<Input[]>([]);
  const target = useRef<InputTarget | null>(null);
  const holds = useRef(0);
  // Renders are numbered, so that the effect of an earlier one cannot let the next input through.
  const [rendered, setRendered] = useState(0);
  const wanted = useRef(0);
  const settled = useRef(0);
  const renderAgain = useCallback(() => setRendered(++wanted.current), []);

  const next = (): void => {
    if (settled.current < wanted.current || holds.current > 0 || !target.current) return;
    const input = waiting.current.shift();
    if (!input) return;
    renderAgain();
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
    if (settled.current === rendered) return;
    settled.current = rendered;
    next();
  });

  const setTarget = useCallback(
    (front: InputTarget) => {
      // What was typed before the first screen came is handled now.
      if (!target.current && waiting.current.length > 0) renderAgain();
      target.current = front;
    },
    [renderAgain],
  );
  const hold = useCallback<Controls['hold']>(
    async (work) => {
      holds.current += 1;
      try {
        return await work;
      } catch (error) {
        // They were typed for a screen that has not come about.
        waiting.current = [];
        throw error;
      } finally {
        // By then the caller has shown the outcome.
        setImmediate(() => {
          holds.current -= 1;
          renderAgain();
        });
      }
    },
    [renderAgain],
  );
  return { setTarget, hold };
}
