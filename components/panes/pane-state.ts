import { scrolled } from '../keys/scroll.ts';

/** What the user has chosen among the panes. Whatever is absent follows the run. */
export interface PaneState {
  focus: string | null;
  zoomed: boolean;
  tabs: Record<string, string | undefined>;
  /** The first row shown, by pane and tab. Infinity holds on to the end. */
  tops: Record<string, number>;
  /** The item under the cursor, by pane. */
  cursors: Record<string, string | undefined>;
}

/** A pane as it was last drawn, which is what a key or a click acts on. */
export interface DrawnPane {
  id: string;
  tabs: readonly string[];
  /** The tab on screen, and the one that the pane shows until the user picks one. */
  tab: string;
  ownTab: string;
  /** The ids of a list's rows. The cursor passes over a `HEADING`. */
  items: readonly string[] | undefined;
  cursor: number;
  /** Of the rows that scroll: the first on screen, how many fit, how many there are, and how many stay put above them. */
  top: number;
  visible: number;
  length: number;
  offset: number;
  follows: boolean;
}

/** Among a list's ids, a row that heads the items below it. */
export const HEADING = '';

export const NEW_PANE_STATE: PaneState = { focus: null, zoomed: false, tabs: {}, tops: {}, cursors: {} };

export function cursorIn(state: PaneState, id: string, items: readonly string[] = []): number {
  const item = state.cursors[id];
  const index = item === undefined ? -1 : items.indexOf(item);
  return index >= 0 ? index : Number(items[0] === HEADING);
}

export function withCursor(state: PaneState, id: string, item: string | undefined): PaneState {
  return { ...state, cursors: { ...state.cursors, [id]: item } };
}

export function withTab(state: PaneState, { id, ownTab }: DrawnPane, tab: string | undefined): PaneState {
  // Back on the pane's own tab, it follows new rounds again.
  return { ...state, tabs: { ...state.tabs, [id]: tab === ownTab ? undefined : tab } };
}

export function scrollPane(state: PaneState, pane: DrawnPane, key: string): PaneState {
  const { id, tab, items, visible, follows } = pane;
  if (items) {
    const to = scrolled(pane.cursor, key, visible, items.length - 1);
    return withCursor(state, id, items[items[to] === HEADING ? to + (to < pane.cursor && to > 0 ? -1 : 1) : to]);
  }
  const last = Math.max(0, pane.length - visible);
  const next = scrolled(pane.top, key, visible, last);
  const tops = { ...state.tops, [`${id}/${tab}`]: next === last && follows ? Infinity : next };
  if (!follows) return { ...state, tops };
  // Someone who has scrolled back to read keeps their tab when the next round opens.
  const isReleased = next === last && tab === pane.ownTab;
  return { ...state, tops, tabs: { ...state.tabs, [id]: isReleased ? undefined : tab } };
}
