import { setTimeout as sleep } from 'node:timers/promises';
import type { Controls } from '../app/controls.ts';
import type { TextEdit } from '../text/text-box.ts';
import type { Key } from './binding.ts';
import type { Input, Mouse } from './key-names.ts';

/** A screen or dialog, as far as input goes. */
export interface InputTarget {
  keys: readonly Key[];
  /** Gets pasted text, and each key that no binding took. */
  onEdit?: (edit: TextEdit) => void;
  /** Without it, the wheel is a key like any other. */
  onMouse?: (mouse: Mouse) => void;
}

const STOP_MS = 100;

export function dispatch(
  input: Input,
  target: InputTarget,
  controls: Pick<Controls, 'device' | 'say'>,
): void | Promise<void> {
  if ('paste' in input) return target.onEdit?.(input);
  if ('x' in input && target.onMouse) return target.onMouse(input);
  if (input.key === 'ctrl+z' && process.platform !== 'win32') return controls.device.lend(stopJob);
  const binding = target.keys.find(({ keys }) => keys.includes(input.key));
  if (!binding) return 'x' in input ? undefined : target.onEdit?.(input);
  const refusal = binding.refusal?.();
  return refusal ? controls.say(refusal, 'warn') : binding.run(undefined, input.key);
}

/** What the terminal would do on Ctrl+Z. No SIGCONT is awaited, since without job control nothing stops. */
async function stopJob(): Promise<void> {
  process.kill(0, 'SIGTSTP');
  await sleep(STOP_MS);
}
