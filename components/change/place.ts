import { NEW_PANE_STATE, type PaneState } from '../panes/pane-state.ts';
import { type TextBox, textBox } from '../text/text-box.ts';
import type { Item, Side, Surroundings } from './items.ts';

export const FILES = 'files:';
export const DIFF = 'diff:';

/** A cursor in one file. It names what it is on, so it stays there as findings arrive, context widens or the window changes. */
export interface Spot extends Pick<Item, 'key' | 'at'> {
  part: number;
  /** How far down the pane it stands. Null leaves that to the pane. */
  offset: number | null;
}

/** Where the user is in a change, and what they have chosen there. */
export interface Place {
  panes: PaneState;
  path: string | null;
  spots: ReadonlyMap<string, Spot>;
  /** The column that the cursor keeps to, side by side. */
  side: Side;
  /** The key of the line at which a range begins. */
  anchor: string | null;
  /** The digest of each file as it was when marked, so that one which has grown since is unread again. */
  read: ReadonlyMap<string, string>;
  surroundings: ReadonlyMap<string, Surroundings>;
  /** Null follows the width. */
  isSplit: boolean | null;
  search: TextBox;
  /** While keys go to the search: where it began. */
  searchFrom: { path: string; spot: Spot } | null;
}

export type PlaceUpdate = (change: (place: Place) => Place) => void;

export const NEW_PLACE: Place = {
  panes: NEW_PANE_STATE,
  path: null,
  spots: new Map(),
  side: 'new',
  anchor: null,
  read: new Map(),
  surroundings: new Map(),
  isSplit: null,
  search: textBox(),
  searchFrom: null,
};

export function withFile(place: Place, path: string): Place {
  return path === place.path ? place : { ...place, path, anchor: null };
}

export function withSpot(place: Place, path: string, spot: Spot): Place {
  return { ...withFile(place, path), spots: new Map(place.spots).set(path, spot) };
}

export function withFocus(place: Place, focus: string): Place {
  return { ...place, panes: { ...place.panes, focus } };
}

/** At a finding, by its file and id. */
export function atFinding(place: Place, path: string, id: string): Place {
  return withFocus({ ...withSpot(place, path, { key: id, at: 0, part: 0, offset: null }), anchor: null }, DIFF);
}
