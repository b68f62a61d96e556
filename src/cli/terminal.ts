import { CouncilError } from '../common/errors.ts';

export const MODES = ['room', 'plain', 'ci'] as const;

export type Mode = (typeof MODES)[number];

/** The room needs a terminal at both ends. Asking for a format means that the output is what matters. */
export function modeOf({ mode, format }: { mode?: Mode; format?: string }): Mode {
  const hasTerminal = process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== 'dumb';
  if (mode === 'room' && !hasTerminal) {
    throw new CouncilError(
      'The room needs a terminal for both input and output.',
      'Run it in a terminal, or use --mode plain.',
    );
  }
  return mode ?? (hasTerminal && format === undefined ? 'room' : 'plain');
}
