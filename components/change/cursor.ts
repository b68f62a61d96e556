import { clamp } from '../keys/scroll.ts';
import type { Side } from './items.ts';
import type { Layout, Piece, Pieces } from './layout.ts';
import type { Spot } from './place.ts';

/** A spot on the rows of the screen. */
export interface Cursor {
  row: number;
  /** The first row shown. */
  top: number;
  piece: Piece;
}

// Within an item that is taller than this, the cursor stops on the way, so that all of it can be read.
const LONGEST_STEP = 8;

/** A spot whose item has gone, as a gap does when it is opened, falls to the next line. */
export function cursorAt({ rows }: Layout, spot: Spot | undefined, height: number): Cursor {
  const first = (test: (piece: Piece) => boolean): number =>
    rows.findIndex((pieces) => (pieces.new !== null && test(pieces.new)) || (pieces.old !== null && test(pieces.old)));
  const isNamed = (piece: Piece | null | undefined): boolean => piece?.item.key === spot?.key;
  let row = spot ? first(isNamed) : 0;
  if (row < 0) row = first(({ item }) => item.at >= (spot?.at ?? 0));
  else for (let n = spot?.part ?? 0; n > 0 && [rows[row + 1]?.new, rows[row + 1]?.old].some(isNamed); n--) row += 1;
  if (row < 0) row = rows.length - 1;
  const pieces = rows[row];
  const piece = (pieces?.old && isNamed(pieces.old) ? pieces.old : (pieces?.new ?? pieces?.old)) as Piece;
  const offset = Math.min(spot?.offset ?? Math.floor(height * 0.4), height - 1);
  return { row, top: clamp(row - offset, rows.length - height), piece };
}

export function spotAt({ rows }: Layout, row: number, top: number, side: Side): Spot {
  const pieces = rows[row] as Pieces;
  const { item, part } = (pieces[side] ?? pieces.new ?? pieces.old) as Piece;
  return { key: item.key, at: item.at, part, offset: row - top };
}

/** The row of the next line or finding in that direction, or null at the file's end. */
export function stepFrom({ rows }: Layout, row: number, by: 1 | -1): number | null {
  for (let next = row + by; next >= 0 && next < rows.length; next += by) {
    if (((rows[next]?.new ?? rows[next]?.old)?.part ?? 0) % LONGEST_STEP === 0) return next;
  }
  return null;
}

/** The first row to show: `top`, or the nearest to it with the whole item at `row` and a little around it. */
export function topFor(layout: Layout, row: number, top: number, height: number): number {
  const end = stepFrom(layout, row, 1) ?? layout.rows.length;
  const margin = Math.min(2, Math.floor((height - 1) / 3));
  return clamp(Math.min(Math.max(top, end + margin - height), row - margin), layout.rows.length - height);
}
