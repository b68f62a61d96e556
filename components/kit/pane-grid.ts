import { shares } from '../text/layout.ts';
import type { Row, Size } from '../text/row.ts';
import { CHROME } from './box.ts';
import { topAround } from './list.ts';
import { drawPane, type OpenPane, type Pane } from './pane.ts';
import { clamp, cycled, scrolled } from './scroll.ts';

/** Panes in rows. */
export interface Grid {
  rows: { panes: Pane[]; weight: number }[];
  /** The pane that has the focus until the user moves it. */
  home: string;
}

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

export type PaneMove =
  | { type: 'focus'; pane: number }
  | { type: 'pane' | 'tab'; by: number }
  | { type: 'scroll'; key: string }
  | { type: 'zoom' };

export const NEW_PANE_STATE: PaneState = { focus: null, zoomed: false, tabs: {}, tops: {}, cursors: {} };

function panesOf(grid: Grid): Pane[] {
  return grid.rows.flatMap(({ panes }) => panes);
}

export function focusedPane(paneState: PaneState, grid: Grid): Pane {
  const panes = panesOf(grid);
  const named = (id: string | null): Pane | undefined => panes.find((pane) => pane.id === id);
  return (named(paneState.focus) ?? named(grid.home) ?? panes[0]) as Pane;
}

export function cursorIn(paneState: PaneState, { id, items = [] }: Pick<Pane, 'id' | 'items'>): number {
  return Math.max(0, items.indexOf(paneState.cursors[id] ?? ''));
}

export function drawPanes(paneState: PaneState, grid: Grid, size: Size): Row[] {
  const panes = panesOf(grid);
  return openPanes(paneState, grid, size).flatMap((row) => {
    const boxes = row.map((open) => drawPane(open, panes.indexOf(open.pane) + 1));
    return (boxes[0] ?? []).map((_, y) => boxes.flatMap((box) => box[y] ?? []));
  });
}

export function reducePanes(paneState: PaneState, move: PaneMove, grid: Grid, size: Size): PaneState {
  const panes = panesOf(grid);
  const pane = focusedPane(paneState, grid);
  switch (move.type) {
    case 'focus':
      return { ...paneState, focus: panes[move.pane]?.id ?? paneState.focus };
    case 'pane':
      return { ...paneState, focus: cycled(panes, panes.indexOf(pane), move.by)?.id ?? null };
    case 'zoom':
      return { ...paneState, focus: pane.id, zoomed: !paneState.zoomed };
    case 'tab': {
      const tabs = pane.tabs ?? [];
      const tab = cycled(tabs, tabs.indexOf(tabIn(paneState, pane)), move.by);
      // Back on the pane's own tab, it follows new rounds again.
      return {
        ...paneState,
        focus: pane.id,
        tabs: { ...paneState.tabs, [pane.id]: tab === tabIn(NEW_PANE_STATE, pane) ? undefined : tab },
      };
    }
    case 'scroll': {
      const open = openPanes(paneState, grid, size)
        .flat()
        .find(({ viewport }) => viewport.focused);
      return open ? scroll({ ...paneState, focus: pane.id }, open, move.key) : paneState;
    }
  }
}

function scroll(paneState: PaneState, { pane, viewport, content, top, visible }: OpenPane, key: string): PaneState {
  if (pane.items) {
    const item = pane.items[scrolled(viewport.cursor, key, visible, pane.items.length - 1)];
    return { ...paneState, cursors: { ...paneState.cursors, [pane.id]: item } };
  }
  const last = Math.max(0, content.rows.length - visible);
  const next = scrolled(top, key, visible, last);
  const tops = {
    ...paneState.tops,
    [`${pane.id}/${viewport.tab}`]: next === last && content.follows ? Infinity : next,
  };
  if (!content.follows) return { ...paneState, tops };
  // Someone who has scrolled back to read keeps their tab when the next round opens.
  const released = next === last && viewport.tab === tabIn(NEW_PANE_STATE, pane);
  return { ...paneState, tops, tabs: { ...paneState.tabs, [pane.id]: released ? undefined : viewport.tab } };
}

function tabIn(paneState: PaneState, { id, tabs = [], tab }: Pane): string {
  return tabs.find((name) => name === paneState.tabs[id]) ?? tab ?? tabs.at(-1) ?? '';
}

function openPanes(paneState: PaneState, grid: Grid, size: Size): OpenPane[][] {
  const focus = focusedPane(paneState, grid);
  const rows = paneState.zoomed ? [{ panes: [focus], weight: 1 }] : grid.rows;
  const heights = shares(
    size.height,
    rows.map(({ weight }) => weight),
  );
  return rows.map(({ panes }, y) => {
    const widths = shares(
      size.width,
      panes.map(({ weight = 1 }) => weight),
    );
    return panes.map((pane, x) =>
      openPane(paneState, pane, { width: widths[x] ?? 0, height: heights[y] ?? 0 }, pane === focus),
    );
  });
}

function openPane(paneState: PaneState, pane: Pane, outer: Size, focused: boolean): OpenPane {
  const size = { width: outer.width - CHROME.width, height: outer.height - CHROME.height };
  const viewport = { ...size, tab: tabIn(paneState, pane), cursor: cursorIn(paneState, pane), focused };
  const content = pane.content(viewport);
  const { length } = content.rows;
  const visible = Math.max(1, size.height - (content.head?.length ?? 0) - (content.foot?.length ?? 0));
  const wanted = paneState.tops[`${pane.id}/${viewport.tab}`] ?? (content.follows ? length : 0);
  const top = pane.items ? topAround(viewport.cursor, visible, length) : clamp(wanted, length - visible);
  return { pane, viewport, content, top, visible };
}
