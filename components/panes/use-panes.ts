import { type DOMElement, measureElement } from 'ink';
import { type ReactNode, useCallback, useRef, useState } from 'react';
import type { Mouse } from '../keys/key-names.ts';
import { cycled } from '../keys/scroll.ts';
import { type DrawnPane, type PaneState, scrollPane, withCursor, withTab } from './pane-state.ts';

/** A pane's place. `weight` is its share of the row's width, against 1. */
export interface PaneSlot {
  id: string;
  weight?: number;
  element: ReactNode;
}

export interface PaneLayout {
  rows: { slots: PaneSlot[]; weight: number }[];
  /** The pane that has the focus until the user moves it. */
  home: string;
}

export type PaneMove =
  | { type: 'focus'; pane: number }
  | { type: 'pane' | 'tab'; by: number }
  | { type: 'scroll'; key: string }
  | { type: 'zoom' };

/** A screen's panes, for its keys and its `PaneGrid`. */
export interface Panes {
  layout: PaneLayout;
  state: PaneState;
  /** The id of the pane that has the focus. */
  focused: string;
  /** Whether that pane has tabs to choose from. */
  hasTabs: boolean;
  move: (move: PaneMove) => void;
  point: (mouse: Mouse) => void;
  /** The pane under the pointer, with the row among those that scroll and the column from its edge. */
  locate: (mouse: Mouse) => { pane: DrawnPane; row: number; column: number } | null;
  /** Each pane reports itself once it is drawn, and calls the result when it goes. */
  report: (pane: DrawnPane, box: DOMElement) => () => void;
}

/** The screen keeps the state, since what it lays out can depend on a cursor. */
export function usePanes(
  layout: PaneLayout,
  state: PaneState,
  update: (change: (state: PaneState) => PaneState) => void,
): Panes {
  const drawn = useRef(new Map<string, { pane: DrawnPane; box: DOMElement }>());
  const [tabbed, setTabbed] = useState<Record<string, boolean>>({});
  const ids = layout.rows.flatMap(({ slots }) => slots.map(({ id }) => id));
  const focused = [state.focus, layout.home].find((id) => id !== null && ids.includes(id)) ?? ids[0] ?? '';

  const report = useCallback<Panes['report']>(
    (pane, box) => {
      drawn.current.set(pane.id, { pane, box });
      const hasTabs = pane.tabs.length > 1;
      if (hasTabs !== (tabbed[pane.id] ?? false)) setTabbed((all) => ({ ...all, [pane.id]: hasTabs }));
      return () => void drawn.current.delete(pane.id);
    },
    [tabbed],
  );

  const moved = (before: PaneState, move: PaneMove, pane: DrawnPane): PaneState => {
    const held = { ...before, focus: focused };
    switch (move.type) {
      case 'focus':
        return { ...before, focus: ids[move.pane] ?? before.focus };
      case 'pane':
        return { ...before, focus: cycled(ids, ids.indexOf(focused), move.by) ?? null };
      case 'zoom':
        return { ...held, zoomed: !before.zoomed };
      case 'tab':
        return withTab(held, pane, cycled(pane.tabs, pane.tabs.indexOf(pane.tab), move.by));
      case 'scroll':
        return scrollPane(held, pane, move.key);
    }
  };

  const locate: Panes['locate'] = (mouse) => {
    for (const { pane, box } of drawn.current.values()) {
      const { x, y, width, height } = measureElement(box);
      const isInside = mouse.x >= x && mouse.x < x + width && mouse.y >= y && mouse.y < y + height;
      if (isInside) return { pane, row: mouse.y - y - 1 - pane.offset, column: mouse.x - x };
    }
    return null;
  };

  return {
    layout,
    state,
    focused,
    hasTabs: tabbed[focused] ?? false,
    report,
    move(move) {
      const pane = drawn.current.get(focused)?.pane;
      if (pane) update((before) => moved(before, move, pane));
    },
    locate,
    point(mouse) {
      const hit = locate(mouse);
      if (hit) update((before) => pointed(before, hit.pane, mouse.key, hit.row));
    },
  };
}

/** The wheel scrolls the pane under the pointer. A click focuses it, and selects the item in its `row`. */
function pointed(state: PaneState, pane: DrawnPane, key: Mouse['key'], row: number): PaneState {
  if (key !== 'click') return scrollPane(state, pane, key);
  const item = row >= 0 && row < pane.visible ? pane.items?.[pane.top + row] : undefined;
  return { ...(item ? withCursor(state, pane.id, item) : state), focus: pane.id };
}
