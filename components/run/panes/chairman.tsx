import type { ReactNode } from 'react';
import type { ScoreCard } from '../../../src/engine/decision.ts';
import { chairmanOf, membersOf } from '../../../src/engine/queries.ts';
import type { RunState } from '../../../src/engine/state.ts';
import { scoreRun } from '../../../src/workflows/council/scores.ts';
import { COLUMN_GAP } from '../../panes/column.tsx';
import { Pane, type PaneContent } from '../../panes/pane.tsx';
import type { Viewport } from '../../panes/use-pane.ts';
import { usePane } from '../../panes/use-pane.ts';
import { chained, paragraphs, rule } from '../../text/layout.ts';
import { titled } from '../../text/marks.ts';
import { memo } from '../../text/memo.ts';
import { joined, type Row, span } from '../../text/row.ts';
import { wrap } from '../../text/wrap.ts';
import { factsRows, workflowRows } from '../run-facts.ts';
import { basisRows, cardRows } from '../score-card.ts';
import { assuranceRow, verdictRows } from '../verdict.ts';
import type { RunMoment } from '../view.ts';
import { seatStatus, turnsByTab, turnsContent } from './seat.tsx';

const SCORES = 'Scores';
const DETAILS = 'Details';
const NARROWEST_CARD = 50;
const WIDEST_CARD = 60;
const NARROWEST_TEXT = 42;
const FEWEST_TEXT_ROWS = 4;

/** The verdict and the score card, with the synthesis beside or below them. A workflow has only its result here. */
export function ChairmanPane({ moment }: { moment: RunMoment }): ReactNode {
  const { state } = moment;
  const chairman = chairmanOf(state);
  const rounds = chairman ? turnsByTab(state, chairman) : new Map<string, never[]>();
  const spoken = rounds.size > 0 ? [...rounds.keys()] : [chairman ? 'Synthesis' : 'Result'];
  const card = cardOf(state);
  const viewport = usePane({ tabs: [...spoken, ...(card ? [SCORES] : []), DETAILS], tab: spoken.at(-1) });
  const { tab } = viewport;

  const synthesis = (width: number): PaneContent => {
    const turns = rounds.get(tab) ?? [];
    if (!chairman || (turns.length === 0 && state.status === 'running')) return { rows: waitingRows(state, width) };
    // Once it is written, a synthesis is read from its beginning.
    return {
      ...turnsContent(moment, chairman, turns, width),
      follows: turns.some(({ status }) => status === 'running'),
    };
  };
  const content = (): PaneContent => {
    if (tab === DETAILS) return { rows: factsRows(state, viewport.width) };
    if (tab === SCORES && card) return { rows: basisRows(card, state, viewport.width) };
    return withCard(state, card, viewport, synthesis);
  };
  return (
    <Pane
      viewport={viewport}
      title={joined([[span(chairman ? 'Chairman' : 'Result', 'bold')], [span(chairman?.label ?? '', 'muted')]])}
      status={chairman ? seatStatus(moment, chairman) : []}
      {...content()}
    />
  );
}

/** The stored card, or while the debate goes on the card as it stands, so that triage shows at once. */
function cardOf(state: RunState): ScoreCard | null {
  if (state.status !== 'running') return state.decision?.card ?? null;
  return state.rules.preset && state.stages[0]?.ended ? cardSoFar(state) : null;
}

const cardSoFar = memo(scoreRun);

function withCard(
  state: RunState,
  card: ScoreCard | null,
  { width, height }: Viewport,
  text: (width: number) => PaneContent,
): PaneContent {
  const table = (room: number): Row[] => {
    const assurance = assuranceRow(state);
    if (card) return cardRows(card, membersOf(state), assurance, room);
    return assurance.length > 0 ? wrap(assurance, room) : [];
  };
  if (card && width >= NARROWEST_CARD + COLUMN_GAP + NARROWEST_TEXT) {
    const room = Math.min(WIDEST_CARD, width - COLUMN_GAP - NARROWEST_TEXT);
    const rows = paragraphs([verdictRows(state, room), table(room)]);
    if (rows.length <= height) return { ...text(width - room - COLUMN_GAP), aside: { rows, width: room } };
  }
  const verdict = verdictRows(state, width);
  const scores = table(width);
  const lower = [...scores, ...(verdict.length + scores.length > 0 ? [card ? rule([], width) : []] : [])];
  const content = text(width);
  return height - verdict.length - lower.length >= FEWEST_TEXT_ROWS
    ? { ...content, head: [...verdict, ...lower] }
    : { ...content, head: verdict, rows: chained([lower, content.rows]) };
}

function waitingRows(state: RunState, width: number): Row[] {
  if (state.status !== 'running') {
    return state.decision?.card
      ? wrap([span('No chairman sat, so there is no synthesis.', 'muted')], width)
      : workflowRows(state, width);
  }
  const weighed = (state.rules.preset?.dimensions ?? []).map(({ id, weight }) => `${titled(id)}\u00a0${weight}%`);
  const text = state.kind === 'council' ? 'The synthesis follows the debate.' : 'The result follows the reviews.';
  return [text, ...(state.decision || weighed.length === 0 ? [] : [weighed.join(', ')])].flatMap((line) =>
    wrap([span(line, 'muted')], width),
  );
}
