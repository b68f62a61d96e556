/** Some lines of a text, which may be none: then it is the place between two. */
export interface Block {
  text: readonly string[];
  start: number;
  length: number;
  /** The text is the whole file, so it tells whether the lines stand anywhere else. */
  isWhole: boolean;
}

/** Where a block stands now, and how many lines on each side of it are as they were. */
export interface Sighting {
  start: number;
  above: number;
  below: number;
}

/** Follows lines that only moved. Null when they have changed, or cannot be told from a copy of them. */
export function locate(block: Block, now: readonly string[]): Sighting | null {
  const { text, start, length, isWhole } = block;
  const lines = text.slice(start, start + length);
  const sightingsIn = (there: readonly string[], own: readonly string[], at: number): Sighting[] =>
    startsOf(lines, there).map((found) => ({
      start: found,
      above: alike(own, at - 1, there, found - 1, -1),
      below: alike(own, at + length, there, found + length, 1),
    }));
  const found = sightingsIn(now, text, start);
  if (isWhole && length > 0 && found.length === 1 && startsOf(lines, text).length === 1) return found[0] ?? null;
  // Among copies, each side must be the other's best match. Or a copy would stand in for lines that were edited.
  const best = bestOf(found);
  if (!best || bestOf(sightingsIn(text, now, best.start))?.start !== start) return null;
  return length > 0 || isEnclosed(best) ? best : null;
}

export function isEnclosed({ above, below }: Sighting): boolean {
  return above > 0 && below > 0;
}

export function weightOf(sighting: Sighting | null | undefined): number {
  return sighting ? sighting.above + sighting.below : 0;
}

function bestOf(sightings: Sighting[]): Sighting | null {
  const [best, second] = sightings.toSorted((a, b) => weightOf(b) - weightOf(a));
  return best && weightOf(best) > weightOf(second) ? best : null;
}

function startsOf(lines: readonly string[], text: readonly string[]): number[] {
  const starts = Array.from({ length: Math.max(0, text.length - lines.length + 1) }, (_, start) => start);
  return starts.filter((start) => lines.every((line, index) => text[start + index] === line));
}

/** How many lines agree from these two on. Reaching the end of both texts together counts as one. */
function alike(one: readonly string[], from: number, other: readonly string[], to: number, step: 1 | -1): number {
  for (let count = 0; ; count++) {
    const line = one[from + count * step];
    if (line !== other[to + count * step]) return count;
    if (line === undefined) return count + 1;
  }
}
