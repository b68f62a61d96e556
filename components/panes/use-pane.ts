import { createContext, useContext } from 'react';
import type { Size } from '../text/row.ts';
import { CHROME } from './frame.tsx';
import { cursorIn, type DrawnPane } from './pane-state.ts';
import type { Panes } from './use-panes.ts';

/** Where the grid has put a pane. */
export interface PanePlace {
  panes: Panes;
  id: string;
  /** The key that focuses it. */
  digit: number;
  size: Size;
}

/** The inside of a pane, and what the user has chosen in it. */
export interface Viewport extends Size, Pick<DrawnPane, 'tabs' | 'tab' | 'ownTab' | 'items' | 'cursor'> {
  place: PanePlace;
  focused: boolean;
}

interface PaneChoices {
  tabs?: readonly string[];
  /** The tab shown until the user picks one; by default the last. */
  tab?: string;
  /** The ids of a list's rows. With them, moving keys move a cursor. */
  items?: readonly string[];
}

export const PlaceContext = createContext<PanePlace | null>(null);

/** A pane's component calls this to learn what to draw, and hands the result to `Pane`. */
export function usePane({ tabs = [], tab: ownTab = tabs.at(-1) ?? '', items }: PaneChoices = {}): Viewport {
  const place = useContext(PlaceContext);
  if (!place) throw new Error('A pane must be inside <PaneGrid>.');
  const { panes, id, size } = place;
  return {
    place,
    width: size.width - CHROME.width,
    height: size.height - CHROME.height,
    focused: id === panes.focused,
    tabs,
    ownTab,
    tab: tabs.find((name) => name === panes.state.tabs[id]) ?? ownTab,
    items,
    cursor: cursorIn(panes.state, id, items),
  };
}
