import { Run } from '../../src/engine/run.ts';
import type { RunState } from '../../src/engine/state.ts';
import { type Finding } from '../../src/findings/finding.ts';
import { NEW_PLACE, type Place } from '../change/place.ts';
import type { PaneState } from '../panes/pane-state.ts';
import { cursorIn, NEW_PANE_STATE, withCursor } from '../panes/pane-state.ts';
import type { Transcript } from '../stream/transcript.ts';
import { transcriptOf } from '../stream/transcript.ts';
import type { Highlighter } from '../text/highlight.ts';
import type { TextBox, TextEdit } from '../text/text-box.ts';
import { editText, textBox, textOf } from '../text/text-box.ts';
import type { LiveWork } from '../work/use-work.ts';
import type { FindingList } from './finding-list.ts';
import { listFindings } from './finding-list.ts';

export const FINDINGS = 'findings:';
export const DETAIL = 'detail:';

/** What the user has chosen to see of a run. */
export interface View {
  paneState: PaneState;
  filter: TextBox;
  /** Keys go to the filter. */
  filtering: boolean;
  /** Only the findings that await a decision are listed. */
  hidesDecided: boolean;
  byFile: boolean;
  /** The findings that the next decision is for, in place of the one under the cursor. */
  marked: readonly string[];
  /** The selected finding is open. */
  detail: boolean;
  /** The change stands in place of the panes, whenever no finding is open over it. */
  inChange: boolean;
  place: Place;
}

/** What a seat's turns are drawn from. */
export interface RunMoment {
  state: RunState;
  transcript: Transcript;
  now: number;
}

/** Everything that a frame of a run is drawn from. */
export interface FrameData extends RunMoment {
  view: View;
  highlight: Highlighter;
  work: LiveWork;
}

export type ViewChange =
  | { type: 'open' | 'back' | 'filter' | 'keep-filter' | 'leave-change' }
  | { type: 'list'; to: Partial<Pick<View, 'hidesDecided' | 'byFile' | 'marked'>> }
  | { type: 'edit'; edit: TextEdit }
  | { type: 'select' | 'reveal'; finding: string }
  | { type: 'read' | 'place'; change: (place: Place) => Place }
  | { type: 'panes'; change: (state: PaneState) => PaneState };

export const NEW_VIEW: View = {
  paneState: NEW_PANE_STATE,
  filter: textBox(),
  hidesDecided: false,
  byFile: false,
  marked: [],
  filtering: false,
  detail: false,
  inChange: false,
  place: NEW_PLACE,
};

export function reduceView(view: View, change: ViewChange): View {
  const { paneState } = view;
  switch (change.type) {
    case 'open':
      return { ...view, detail: true, paneState: { ...paneState, focus: DETAIL } };
    case 'filter':
      return { ...view, filtering: true, detail: false, inChange: false, paneState: { ...paneState, focus: FINDINGS } };
    case 'list':
      return { ...view, ...change.to };
    case 'keep-filter':
      return { ...view, filtering: false };
    case 'edit':
      return view.filtering ? { ...view, filter: editText(view.filter, change.edit) } : view;
    case 'select':
      return { ...view, paneState: withCursor(paneState, FINDINGS, change.finding) };
    case 'reveal':
      return reduceView(
        { ...view, filter: textBox(), paneState: withCursor(paneState, FINDINGS, change.finding) },
        { type: 'open' },
      );
    case 'read':
      return {
        ...(view.detail ? reduceView(view, { type: 'back' }) : view),
        inChange: true,
        place: change.change(view.place),
      };
    case 'place':
      return { ...view, place: change.change(view.place) };
    case 'leave-change':
      return { ...view, inChange: false };
    case 'panes':
      return { ...view, paneState: change.change(paneState) };
    case 'back':
      if (view.detail) return { ...view, detail: false, paneState: { ...paneState, focus: FINDINGS, zoomed: false } };
      if (view.marked.length > 0 && !view.filtering) return { ...view, marked: [] };
      if (paneState.zoomed && !view.filtering) return { ...view, paneState: { ...paneState, zoomed: false } };
      return { ...view, filter: textBox(), filtering: false };
  }
}

export function canGoBack(view: View): boolean {
  return view.detail || view.marked.length > 0 || view.paneState.zoomed || textOf(view.filter) !== '';
}

export function listedFindings(state: RunState, view: View): FindingList {
  const open = view.detail ? view.paneState.cursors[FINDINGS] : undefined;
  return listFindings(state.findings, textOf(view.filter), view.hidesDecided, view.byFile, open);
}

export function selectedFinding(state: RunState, view: View): Finding | null {
  const { rows, ids } = listedFindings(state, view);
  const row = rows[cursorIn(view.paneState, FINDINGS, ids)];
  return typeof row === 'object' ? row : null;
}

export function momentOf(run: Run): RunMoment {
  return { state: run.state, transcript: transcriptOf(run), now: run.world.now() };
}
