import type { Participant } from '../../src/engine/events.ts';
import { chairmanOf, membersOf, turnsOf } from '../../src/engine/queries.ts';
import type { RunState } from '../../src/engine/state.ts';
import type { PaneLayout, PaneSlot } from '../panes/use-panes.ts';
import type { Size } from '../text/row.ts';
import { WORK, WorkPane } from '../work/work-pane.tsx';
import { ChairmanPane } from './panes/chairman.tsx';
import { DetailPane } from './panes/detail.tsx';
import { FindingsPane } from './panes/findings.tsx';
import { SeatPane } from './panes/seat.tsx';
import { DETAIL, FINDINGS, type FrameData, selectedFinding } from './view.ts';

const RESULT = 'result:';
const FOLDED_PANE = 3;
const CHAIRMAN_ROWS = 28;
const PREVIEW_ROWS = 18;
const NARROWEST_PANE = 26;
const LIST_BESIDE_DETAIL = 110;

/** Members above, findings and chairman below. Whichever half is at work gets the room. */
export function runLayout(frame: FrameData, { width, height }: Size): PaneLayout {
  const { state, view } = frame;
  const findings = { id: FINDINGS, element: <FindingsPane frame={frame} /> };
  const isFolded = hasVerdict(state) && !membersOf(state).some(({ id }) => id === view.paneState.focus);
  const seatSlot = (seat: Participant): PaneSlot => ({
    id: seat.id,
    element: <SeatPane moment={frame} seat={seat} isFolded={isFolded && seat.role === 'member'} />,
  });
  const finding = view.detail ? selectedFinding(state, view) : null;
  if (finding) {
    const detail = { id: DETAIL, weight: 1.7, element: <DetailPane frame={frame} finding={finding} /> };
    return { rows: [{ slots: width >= LIST_BESIDE_DETAIL ? [findings, detail] : [detail], weight: 1 }], home: DETAIL };
  }
  if (state.kind === 'fix') {
    const work = { id: WORK, element: <WorkPane work={frame.work} /> };
    return {
      rows: [
        { slots: state.participants.map(seatSlot), weight: 2 },
        { slots: [work], weight: 3 },
      ],
      home: '',
    };
  }

  const members = membersOf(state).map(seatSlot);
  const half = members.length * NARROWEST_PANE > width ? Math.ceil(members.length / 2) : members.length;
  const lines = [members.slice(0, half), members.slice(half)].filter(({ length }) => length > 0);
  const chairman = { id: chairmanOf(state)?.id ?? RESULT, element: <ChairmanPane moment={frame} /> };
  const share = isFolded
    ? Math.max((FOLDED_PANE * lines.length) / height, spareShare(state, height))
    : membersShare(state, lines.length, height);
  return {
    rows: [
      ...lines.map((slots) => ({ slots, weight: share / lines.length })),
      { slots: [findings, chairman], weight: 1 - share },
    ],
    home: state.findings.length > 0 ? FINDINGS : state.decision ? chairman.id : '',
  };
}

/** A member that failed keeps its room, for the remedy. */
function hasVerdict(state: RunState): boolean {
  const hasFailed = ({ id }: Participant): boolean => turnsOf(state, id).some(({ failure }) => failure);
  return state.status === 'finished' && !membersOf(state).some(hasFailed);
}

/** What a tall window has left once the findings and the chairman have their rows. */
function spareShare({ findings }: RunState, height: number): number {
  return Math.min(0.35, 1 - Math.max(CHAIRMAN_ROWS, findings.length + PREVIEW_ROWS) / height);
}

function membersShare({ stages, status }: RunState, lines: number, height: number): number {
  if (status === 'running' && stages.length < 2) return 0.66;
  if (lines > 1) return 0.5;
  if (stages.at(-1)?.name !== 'synthesis') return 0.44;
  // A low window needs these rows for the first lines of the synthesis.
  return height < 26 ? 0.29 : 0.35;
}
