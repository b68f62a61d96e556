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
export interface Deck {
  focus: string | null;
  zoomed: boolean;
  tabs: Record<string, string | undefined>;
  /** The first row shown, by pane and tab. Infinity holds on to the end. */
  tops: Record<string, number>;
  /** The item under the cursor, by pane. */
  cursors: Record<string, string | undefined>;
}

export type DeckMove =
  | { type: 'focus'; pane: number }
  | { type: 'pane' | 'tab'; by: number }
  | { type: 'scroll'; key: string }
  | { type: 'zoom' };

export const NEW_DECK: Deck = { focus: null, zoomed: false, tabs: {}, tops: {}, cursors: {} };

function panesOf(grid: Grid): Pane[] {
  return grid.rows.flatMap(({ panes }) => panes);
}

export function focusedPane(deck: Deck, grid: Grid): Pane {
  const panes = panesOf(grid);
  const named = (id: string | null): Pane | undefined => panes.find((pane) => pane.id === id);
  return (named(deck.focus) ?? named(grid.home) ?? panes[0]) as Pane;
}

export function cursorIn(deck: Deck, { id, items = [] }: Pick<Pane, 'id' | 'items'>): number {
  return Math.max(0, items.indexOf(deck.cursors[id] ?? ''));
}

export function drawDeck(deck: Deck, grid: Grid, size: Size): Row[] {
  const panes = panesOf(grid);
  return openPanes(deck, grid, size).flatMap((row) => {
    const boxes = row.map((open) => drawPane(open, panes.indexOf(open.pane) + 1));
    return (boxes[0] ?? []).map((_, y) => boxes.flatMap((box) => box[y] ?? []));
  });
}

export function reduceDeck(deck: Deck, move: DeckMove, grid: Grid, size: Size): Deck {
  const panes = panesOf(grid);
  const pane = focusedPane(deck, grid);
  switch (move.type) {
    case 'focus':
      return { ...deck, focus: panes[move.pane]?.id ?? deck.focus };
    case 'pane':
      return { ...deck, focus: cycled(panes, panes.indexOf(pane), move.by)?.id ?? null };
    case 'zoom':
      return { ...deck, focus: pane.id, zoomed: !deck.zoomed };
    case 'tab': {
      const tabs = pane.tabs ?? [];
      const tab = cycled(tabs, tabs.indexOf(tabIn(deck, pane)), move.by);
      // Back on the pane's own tab, it follows new rounds again.
      return {
        ...deck,
        focus: pane.id,
        tabs: { ...deck.tabs, [pane.id]: tab === tabIn(NEW_DECK, pane) ? undefined : tab },
      };
    }
    case 'scroll': {
      const open = openPanes(deck, grid, size)
        .flat()
        .find(({ viewport }) => viewport.focused);
      return open ? scroll({ ...deck, focus: pane.id }, open, move.key) : deck;
    }
  }
}

function scroll(deck: Deck, { pane, viewport, content, top, visible }: OpenPane, key: string): Deck {
  if (pane.items) {
    const item = pane.items[scrolled(viewport.cursor, key, visible, pane.items.length - 1)];
    return { ...deck, cursors: { ...deck.cursors, [pane.id]: item } };
  }
  const last = Math.max(0, content.rows.length - visible);
  const next = scrolled(top, key, visible, last);
  const tops = { ...deck.tops, [`${pane.id}/${viewport.tab}`]: next === last && content.follows ? Infinity : next };
  if (!content.follows) return { ...deck, tops };
  // Someone who has scrolled back to read keeps their tab when the next round opens.
  const released = next === last && viewport.tab === tabIn(NEW_DECK, pane);
  return { ...deck, tops, tabs: { ...deck.tabs, [pane.id]: released ? undefined : viewport.tab } };
}

function tabIn(deck: Deck, { id, tabs = [], tab }: Pane): string {
  return tabs.find((name) => name === deck.tabs[id]) ?? tab ?? tabs.at(-1) ?? '';
}

function openPanes(deck: Deck, grid: Grid, size: Size): OpenPane[][] {
  const focus = focusedPane(deck, grid);
  const rows = deck.zoomed ? [{ panes: [focus], weight: 1 }] : grid.rows;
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
      openPane(deck, pane, { width: widths[x] ?? 0, height: heights[y] ?? 0 }, pane === focus),
    );
  });
}

function openPane(deck: Deck, pane: Pane, outer: Size, focused: boolean): OpenPane {
  const size = { width: outer.width - CHROME.width, height: outer.height - CHROME.height };
  const viewport = { ...size, tab: tabIn(deck, pane), cursor: cursorIn(deck, pane), focused };
  const content = pane.content(viewport);
  const { length } = content.rows;
  const visible = Math.max(1, size.height - (content.head?.length ?? 0) - (content.foot?.length ?? 0));
  const wanted = deck.tops[`${pane.id}/${viewport.tab}`] ?? (content.follows ? length : 0);
  const top = pane.items ? topAround(viewport.cursor, visible, length) : clamp(wanted, length - visible);
  return { pane, viewport, content, top, visible };
}
