import type { ReactNode } from 'react';
import type { Participant } from '../../../src/engine/events.ts';
import { realNamesOf } from '../../../src/engine/member-names.ts';
import { PROOF_STAGE } from '../../../src/engine/proofs/requests.ts';
import { turnsOf, usageOf } from '../../../src/engine/queries.ts';
import type { RunState, Turn } from '../../../src/engine/state.ts';
import { compact } from '../../../src/report/words/run.ts';
import { Pane, type PaneContent } from '../../panes/pane.tsx';
import { usePane } from '../../panes/use-pane.ts';
import { pauseRow } from '../../stream/trail-rows.ts';
import { bar, chained, rule } from '../../text/layout.ts';
import { clock, titled } from '../../text/marks.ts';
import { gap, joined, type Row, type Rows, span } from '../../text/row.ts';
import { wrap } from '../../text/wrap.ts';
import type { RunMoment } from '../view.ts';

interface SeatPaneProps {
  moment: RunMoment;
  seat: Participant;
  /** With a few rows only, it shows how the answer begins. */
  isFolded?: boolean;
}

/** A participant's turns, a tab for each stage and round. */
export function SeatPane({ moment, seat, isFolded }: SeatPaneProps): ReactNode {
  const tabs = turnsByTab(moment.state, seat);
  const viewport = usePane({ tabs: [...tabs.keys()] });
  const weight = seat.weight > 1 ? ` ×${seat.weight}` : '';
  return (
    <Pane
      viewport={viewport}
      title={joined([[span(seat.label, 'bold')], [span(seat.persona.title + weight, 'muted')]])}
      status={seatStatus(moment, seat)}
      {...turnsContent(moment, seat, tabs.get(viewport.tab) ?? [], viewport.width)}
      {...(isFolded && { follows: false })}
    />
  );
}

export function turnsByTab(state: RunState, seat: Participant): Map<string, Turn[]> {
  const tabs = new Map<string, Turn[]>();
  for (const turn of turnsOf(state, seat.id)) {
    const tab = turn.round > 1 && turn.stage !== PROOF_STAGE ? `Round ${turn.round}` : titled(turn.stage);
    tabs.set(tab, [...(tabs.get(tab) ?? []), turn]);
  }
  return tabs;
}

export function seatStatus({ state, transcript, now }: RunMoment, seat: Participant): Row[] {
  const turns = turnsOf(state, seat.id);
  const running = turns.findLast(({ status }) => status === 'running');
  if (running && state.status !== 'running') return [[span('■ interrupted', 'warn')]];
  if (running) {
    const doing = transcript.activity(running);
    const [full, short] = [span(`● ${doing}`, 'accent'), span(`● ${doing.split(' ')[0]}`, 'accent')];
    const time = span(` ${clock(now - running.startedAt)}`, 'muted');
    return [[full, time], [short, time], [short]];
  }
  const last = turns.at(-1);
  if (!last) return state.status === 'running' ? [[span('○ waiting', 'muted')], []] : [];
  const failure = turns.findLast((turn) => turn.stageIndex === last.stageIndex && turn.failure)?.failure;
  if (failure) return [[span(`✗ ${failure.kind.replaceAll('_', ' ')}`, 'bad')]];
  const { input, output } = usageOf(state.turns.filter(({ participant }) => participant === seat.id));
  const done = span('✓', 'good');
  return input + output > 0 ? [[done, span(` ${compact(input + output)} tokens`, 'muted')], [done]] : [[done]];
}

/** One tab: a turn, or a turn for each shard. */
export function turnsContent(
  { state, transcript, now }: RunMoment,
  seat: Participant,
  turns: Turn[],
  width: number,
): PaneContent {
  const sharded = state.shards.length > 1 && turns[0]?.round === 0;
  const running = turns.filter(({ status }) => status === 'running');
  // Only one of the shards in progress streams, so that the end of the pane holds still.
  const shown = [...turns.filter(({ status }) => status !== 'running'), ...running.slice(0, 1)];
  const parts = shown.flatMap((turn, index): Rows[] => [
    index > 0 ? [[]] : [],
    sharded ? [rule([span(`Part ${turn.shard + 1}`, 'muted')], width)] : [],
    turn.status === 'running' && state.status !== 'running'
      ? wrap([span('Interrupted before it had answered.', 'muted')], width)
      : transcript.rows(turn, state, width),
  ]);
  const pause = running[0] && state.status === 'running' ? pauseRow(running[0], now) : [];
  const idle = state.status === 'running' ? 'Waiting for its turn.' : 'Not asked in this run.';
  return {
    head: sharded ? [shardsRow(turns, state.shards.length, width)] : [],
    rows: chained([
      takeoverRows(state, seat, width),
      questionRows(state, turns[0], width),
      ...(turns.length > 0 ? parts : [[[span(idle, 'muted')]]]),
    ]),
    foot: pause.length > 0 ? [pause] : [],
    follows: running.length > 0 || turns.some((turn) => transcript.watched(turn)),
  };
}

function shardsRow(turns: Turn[], total: number, width: number): Row {
  const done = turns.filter(({ status }) => status === 'answered').length;
  const failed = turns.filter(({ status }) => status === 'failed').length;
  const label = ` ${done}/${total} parts${failed > 0 ? `, ${failed} failed` : ''}`;
  return [...bar(done / total, Math.max(0, width - label.length), 'accent'), span(label, failed > 0 ? 'bad' : 'muted')];
}

function takeoverRows(state: RunState, seat: Participant, width: number): Row[] {
  return state.participants
    .filter(({ replacedBy }) => replacedBy === seat.id)
    .flatMap((former) => {
      const kind = turnsOf(state, former.id).at(-1)?.failure?.kind.replaceAll('_', ' ');
      const text = `Took over from ${former.label}${kind ? ` (${kind})` : ''}.`;
      return [...wrap([span(text, 'warn')], width, [span('! ', 'warn', 'bold')]), []];
    });
}

function questionRows(state: RunState, turn: Turn | undefined, width: number): Row[] {
  const question = turn && state.stages[turn.stageIndex]?.question;
  if (!question) return [];
  const asker = `${question.by === 'user' ? 'You' : 'The chairman'} asked${question.finding ? ` about ${question.finding}` : ''}:`;
  const side = [span('│ ', 'violet')];
  return [
    ...wrap([span(asker, 'violet'), gap(1), span(realNamesOf(state)(question.text), 'italic')], width, side, side),
    [],
  ];
}
