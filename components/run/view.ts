import { Run } from '../../src/engine/run.ts';
import type { RunState } from '../../src/engine/state.ts';
import { type Finding, locationOf } from '../../src/findings/finding.ts';
import { NEW_PLACE, type Place } from '../change/place.ts';
import type { PaneState } from '../panes/pane-state.ts';
import { cursorIn, NEW_PANE_STATE, withCursor } from '../panes/pane-state.ts';
import type { Transcript } from '../stream/transcript.ts';
import { transcriptOf } from '../stream/transcript.ts';
import type { Highlighter } from '../text/highlight.ts';
import { memo } from '../text/memo.ts';
import type { TextBox, TextEdit } from '../text/text-box.ts';
import { editText, textBox, textOf } from '../text/text-box.ts';

export const FINDINGS = 'findings:';
export const DETAIL = 'detail:';

/** What the user has chosen to see of a run. */
export interface View {
  paneState: PaneState;
  filter: TextBox;
  /** Keys go to the filter. */
  filtering: boolean;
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
}

export type ViewChange =
  | { type: 'open' | 'back' | 'filter' | 'keep-filter' | 'leave-change' }
  | { type: 'edit'; edit: TextEdit }
  | { type: 'select' | 'reveal'; finding: string }
  | { type: 'read' | 'place'; change: (place: Place) => Place }
  | { type: 'panes'; change: (state: PaneState) => PaneState };

export const NEW_VIEW: View = {
  paneState: NEW_PANE_STATE,
  filter: textBox(),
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
      if (paneState.zoomed && !view.filtering) return { ...view, paneState: { ...paneState, zoomed: false } };
      return { ...view, filter: textBox(), filtering: false };
  }
}

export function canGoBack(view: View): boolean {
  return view.detail || view.paneState.zoomed || textOf(view.filter) !== '';
}

/** The findings that pass the filter, in the order of their numbers, so that triage never moves one. */
export function listedFindings(state: RunState, view: View): { findings: Finding[]; ids: string[] } {
  return matching(state.findings, textOf(view.filter));
}

export function selectedFinding(state: RunState, view: View): Finding | null {
  const { findings, ids } = listedFindings(state, view);
  return findings[cursorIn(view.paneState, FINDINGS, ids)] ?? null;
}

/** The word for where a finding stands with the user, or else with the council. */
export function standingOf({ status, triage }: Finding): string {
  if (status === 'waived') return 'dismissed';
  return triage.accepted && status !== 'fixed' ? 'accepted' : status.replace('_', '-');
}

const matching = memo((all: Finding[], filter: string) => {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  const findings = all.filter((finding) => words.every((word) => searchedText(finding).includes(word)));
  return { findings, ids: findings.map(({ id }) => id) };
});

const searchedText = memo((finding: Finding) => {
  const { id, severity, title, dimension, history, evidence, sources } = finding;
  const words = [id, severity, title, dimension, history, standingOf(finding), locationOf(evidence)];
  return [...words, ...sources.map(({ seat }) => seat)].join(' ').toLowerCase();
});

export function momentOf(run: Run): RunMoment {
  return { state: run.state, transcript: transcriptOf(run), now: run.world.now() };
}
