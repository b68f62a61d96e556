import { membersOf } from '../../src/engine/queries.ts';
import type { Grid } from '../kit/deck.ts';
import type { Size } from '../text/row.ts';
import { chairmanPane } from './chairman-pane.ts';
import { detailPane } from './detail-pane.ts';
import { findingsPane } from './findings-pane.ts';
import { seatPane } from './seat-pane.ts';
import { DETAIL, FINDINGS, type Scene, selectedFinding } from './view.ts';

const NARROWEST_PANE = 26;
const LIST_BESIDE_DETAIL = 110;

/** Members above, findings and chairman below. Whichever half is at work gets the room. */
export function runGrid(scene: Scene, { width }: Size): Grid {
  const { state, view } = scene;
  const finding = view.detail ? selectedFinding(state, view) : null;
  if (finding) {
    const detail = { ...detailPane(scene, finding), weight: 1.7 };
    const panes = width >= LIST_BESIDE_DETAIL ? [findingsPane(scene), detail] : [detail];
    return { rows: [{ panes, weight: 1 }], home: DETAIL };
  }
  const members = membersOf(state).map((member) => seatPane(scene, member));
  const half = members.length * NARROWEST_PANE > width ? Math.ceil(members.length / 2) : members.length;
  const lines = [members.slice(0, half), members.slice(half)].filter(({ length }) => length > 0);
  const chairman = chairmanPane(scene);
  const deliberating = state.stages.length > 1 || state.status !== 'running';
  const share = !deliberating ? 0.66 : lines.length > 1 ? 0.5 : state.status === 'running' ? 0.44 : 0.36;
  return {
    rows: [
      ...lines.map((panes) => ({ panes, weight: share / lines.length })),
      { panes: [findingsPane(scene), chairman], weight: 1 - share },
    ],
    home: state.findings.length > 0 ? FINDINGS : state.decision ? chairman.id : '',
  };
}
