import { randomBytes } from 'node:crypto';

/** Everything that differs between two otherwise equal runs, injected so that tests can pin it. */
export interface World {
  /** Milliseconds since the epoch. */
  now(): number;
  /** Eight random hex digits. */
  token(): string;
  /** A number from 0 up to 1. */
  random(): number;
}

export const realWorld: World = {
  now: () => Date.now(),
  token: () => randomBytes(4).toString('hex'),
  random: () => Math.random(),
};

export function shuffle<T>(items: readonly T[], world: World): T[] {
  return items
    .map((item) => ({ item, order: world.random() }))
    .sort((a, b) => a.order - b.order)
    .map(({ item }) => item);
}
