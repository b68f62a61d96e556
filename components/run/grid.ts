import { membersOf } from '../../src/engine/queries.ts';
import type { RunState } from '../../src/engine/state.ts';
import type { Grid } from '../kit/pane-grid.ts';
import type { Size } from '../text/row.ts';
import { chairmanPane } from './panes/chairman.ts';
import { detailPane } from './panes/detail.ts';
import { findingsPane } from './panes/findings.ts';
import { seatPane } from './panes/seat.ts';
import { DETAIL, FINDINGS, type FrameData, selectedFinding } from './view.ts';

const NARROWEST_PANE = 26;
const LIST_BESIDE_DETAIL = 110;

/** Members above, findings and chairman below. Whichever half is at work gets the room. */
export function runGrid(frame: FrameData, { width, height }: Size): Grid {
  const { state, view } = frame;
  const finding = view.detail ? selectedFinding(state, view) : null;
  if (finding) {
    const detail = { ...detailPane(frame, finding), weight: 1.7 };
    const panes = width >= LIST_BESIDE_DETAIL ? [findingsPane(frame), detail] : [detail];
    return { rows: [{ panes, weight: 1 }], home: DETAIL };
  }
  if (state.kind === 'fix') {
    return { rows: [{ panes: state.participants.map((builder) => seatPane(frame, builder)), weight: 1 }], home: '' };
  }
  const members = membersOf(state).map((member) => seatPane(frame, member));
  const half = members.length * NARROWEST_PANE > width ? Math.ceil(members.length / 2) : members.length;
  const lines = [members.slice(0, half), members.slice(half)].filter(({ length }) => length > 0);
  const chairman = chairmanPane(frame);
  const share = membersShare(state, lines.length, height);
  return {
    rows: [
      ...lines.map((panes) => ({ panes, weight: share / lines.length })),
      { panes: [findingsPane(frame), chairman], weight: 1 - share },
    ],
    home: state.findings.length > 0 ? FINDINGS : state.decision ? chairman.id : '',
  };
}

function membersShare({ stages, status }: RunState, lines: number, height: number): number {
  if (status === 'running' && stages.length < 2) return 0.66;
  if (lines > 1) return 0.5;
  if (stages.at(-1)?.name !== 'synthesis') return 0.44;
  // A low window needs these rows for the first lines of the synthesis.
  return height < 26 ? 0.29 : 0.35;
}
