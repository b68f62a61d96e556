import { beside, filled } from '../text/layout.ts';
import type { Tone } from '../text/paint.ts';
import { firstFit, joined, type Row, type Rows, type Size, span, widthOf } from '../text/row.ts';
import { CHROME, drawBox, thumbOf } from './box.ts';

/** A titled box of scrolling rows, perhaps with tabs, or with a cursor on a list. */
export interface Pane {
  id: string;
  /** In a narrow pane only its first span is shown. */
  title: Row;
  /** Wordings from the fullest to the shortest: the first that fits is shown. */
  status?: readonly Row[];
  /** Its share of the row's width, against 1. */
  weight?: number;
  tabs?: readonly string[];
  /** The tab shown until the user picks one; by default the last. */
  tab?: string;
  /** The ids of a list's rows. */
  items?: readonly string[];
  content(viewport: Viewport): PaneContent;
}

/** The inside of a pane, and what the user has chosen in it. */
export interface Viewport extends Size {
  tab: string;
  cursor: number;
  focused: boolean;
}

export interface PaneContent {
  rows: Rows;
  /** Shows the end until the user scrolls. */
  follows?: boolean;
  /** Rows that stay put above, below and to the left of those that scroll. */
  head?: readonly Row[];
  foot?: readonly Row[];
  aside?: { rows: readonly Row[]; width: number };
}

/** A pane with its size, content and scroll position worked out. */
export interface OpenPane {
  pane: Pane;
  viewport: Viewport;
  content: PaneContent;
  top: number;
  /** How many of the scrolling rows fit. */
  visible: number;
}

export const ASIDE_GAP = 3;
// The digit, and the spaces and line around title and status.
const HEADING_CHROME = 9;

export function drawPane({ pane, viewport, content, top, visible }: OpenPane, digit: number): Row[] {
  const { width, height, focused } = viewport;
  const { head = [], foot = [], aside, rows } = content;
  const main = [...head, ...filled(rows.slice(top, top + visible), visible), ...foot];
  const rest = { rows: main, width: width - (aside?.width ?? 0) - ASIDE_GAP };
  const tones: Tone[] = focused ? ['accent', 'bold', 'inverse'] : ['muted'];
  const below = rows.length - top - visible;
  const more = below > 0 ? `↓ ${below}` : '';
  const { title, status } = headingOf(pane, width - HEADING_CHROME);
  return drawBox({
    width: width + CHROME.width,
    height: height + CHROME.height,
    title: [span(focused ? ` ${digit} ` : `[${digit}]`, ...tones), span(' '), ...title],
    status,
    tabs: tabsRow(pane.tabs ?? [], viewport, width - more.length - 6),
    position: [span(pane.items?.length ? `${viewport.cursor + 1} of ${pane.items.length}` : more, 'muted')],
    rows: aside ? beside([{ ...aside, rows: filled(aside.rows, height) }, rest], [span(' │ ', 'muted')]) : main,
    focused,
    thumb: thumbOf(top, visible, rows.length, head.length),
  });
}

function headingOf({ title: full, status: wordings = [] }: Pane, width: number): { title: Row; status: Row } {
  const shortest = widthOf(wordings.at(-1) ?? []);
  const title = widthOf(full) + shortest <= width ? full : full.slice(0, 1);
  return { title, status: firstFit(wordings, Math.max(1, width - widthOf(title))) };
}

function tabsRow(tabs: readonly string[], { tab, focused }: Viewport, width: number): Row {
  if (tabs.length < 2) return [];
  const current = focused ? span(`‹${tab}›`, 'accent', 'bold') : span(`‹${tab}›`);
  const all = tabs.map((name) => [name === tab ? current : span(name, 'muted')]);
  const short = [current, span(` ${tabs.indexOf(tab) + 1}/${tabs.length}`, 'muted')];
  return firstFit([joined(all), joined(all, span(' ')), short], width);
}
