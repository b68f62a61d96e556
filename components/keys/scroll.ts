const STEPS: Record<string, (page: number) => number> = {
  j: () => 1,
  down: () => 1,
  k: () => -1,
  up: () => -1,
  wheeldown: () => 3,
  wheelup: () => -3,
  pagedown: (page) => page,
  'ctrl+d': (page) => Math.ceil(page / 2),
  pageup: (page) => -page,
  'ctrl+u': (page) => -Math.ceil(page / 2),
  g: () => Number.NEGATIVE_INFINITY,
  home: () => Number.NEGATIVE_INFINITY,
  G: () => Number.POSITIVE_INFINITY,
  end: () => Number.POSITIVE_INFINITY,
};

export const SCROLL_KEYS: readonly string[] = Object.keys(STEPS);

/** Where a movement key takes a position that runs from 0 to `last`. */
export function scrolled(position: number, key: string, page: number, last: number): number {
  return clamp(position + (STEPS[key]?.(page) ?? 0), last);
}

export function clamp(position: number, last: number): number {
  return Math.max(0, Math.min(last, position));
}

/** The item `by` places after `index`, round the ends. */
export function cycled<Item>(items: readonly Item[], index: number, by: number): Item | undefined {
  return items[(index + by + items.length) % items.length];
}
