import { CouncilError } from '../common/errors.ts';
import type { ContextOptions } from '../engine/context.ts';

/** What the user gave `council mcp`. */
export type Settings = Pick<ContextOptions, 'configFile' | 'trust'>;

/** What a tool works with. */
export interface Call {
  options: Settings & Pick<ContextOptions, 'folders'>;
  signal: AbortSignal;
  /** A line of progress. */
  tell: (line: string) => void;
  /** Names the stored run, as soon as there is one. */
  began: (run: string) => void;
}

/** Waits for a session's work, which a cancellation interrupts, and closes it. */
export async function seeThrough(
  session: { settled(): Promise<void>; close(): Promise<void> },
  { signal }: Call,
): Promise<void> {
  const interrupt = (): void => void session.close().catch(() => {});
  if (signal.aborted) interrupt();
  signal.addEventListener('abort', interrupt);
  try {
    await session.settled();
  } finally {
    signal.removeEventListener('abort', interrupt);
    await session.close();
  }
}

/** An argument that this step needs, though the tool's other steps do not. */
export function need<T extends { step: string }, K extends keyof T & string>(input: T, key: K): NonNullable<T[K]> {
  const value = input[key];
  if (value !== undefined && value !== null) return value;
  throw new CouncilError(`The step ${input.step} needs \`${key}\`.`, 'Call again with it.');
}
