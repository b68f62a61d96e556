import { fit, type Row, type Rows, span, toned } from '../text/row.ts';

/** A list with a cursor. Only the rows on screen are made, so its length costs nothing. */
export function listRows<Item>(
  items: readonly Item[],
  { width, cursor, focused }: { width: number; cursor: number; focused: boolean },
  rowOf: (item: Item, width: number) => Row,
): Rows {
  return {
    length: items.length,
    slice: (from, to) =>
      items.slice(from, to).map((item, index) => {
        const row = rowOf(item, width - 2);
        if (from + index !== cursor) return [span('  '), ...row];
        const marked = [span('▸ ', 'accent'), ...row];
        return focused ? toned(fit(marked, width), 'selected', 'bold') : marked;
      }),
  };
}

/** The first row to show, so that the cursor stays near the middle. */
export function topAround(cursor: number, visible: number, length: number): number {
  return Math.max(0, Math.min(length - visible, cursor - Math.floor(visible / 2)));
}

const MARGIN = 3;

/** The first row to show: `top`, or the nearest to it that leaves some rows around the cursor. */
export function topShowing(cursor: number, top: number, visible: number, length: number): number {
  const margin = Math.min(MARGIN, Math.floor((visible - 1) / 2));
  const isFar = cursor < top - visible || cursor >= top + 2 * visible;
  const near = Math.max(cursor + margin + 1 - visible, Math.min(top, cursor - margin));
  return isFar ? topAround(cursor, visible, length) : Math.max(0, Math.min(length - visible, near));
}
