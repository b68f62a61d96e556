import type { ReactNode } from 'react';
import { shortCommit } from '../../src/common/hash.ts';
import type { Participant } from '../../src/engine/events.ts';
import { turnsOf } from '../../src/engine/queries.ts';
import type { Turn } from '../../src/engine/state.ts';
import { hasEnded } from '../../src/workflows/pair/agenda.ts';
import type { SeatName } from '../../src/workflows/pair/events.ts';
import type { Review } from '../../src/workflows/pair/kind.ts';
import type { PairSession } from '../../src/workflows/pair/session.ts';
import type { SeatState } from '../../src/workflows/pair/state.ts';
import { Pane, type PaneContent } from '../panes/pane.tsx';
import { usePane } from '../panes/use-pane.ts';
import { seatStatus, turnsContent } from '../run/panes/seat.tsx';
import type { RunMoment } from '../run/view.ts';
import { momentOf } from '../run/view.ts';
import { chained } from '../text/layout.ts';
import { joined, type Row, span } from '../text/row.ts';
import { wrap } from '../text/wrap.ts';

interface Tab {
  moment: RunMoment;
  speaker: Participant;
  turns: Turn[];
}

const IDLE = { impl: 'It has not started yet.', review: 'It is asked at the first milestone.' };
const MARKS = { holds: span('✓ ', 'good'), fails: span('✗ ', 'bad'), unknown: span('? ', 'warn') };

/** A tab for each of the implementer's rounds, or for each commit that the reviewer read. */
export function PairSeatPane({ session, name }: { session: PairSession; name: SeatName }): ReactNode {
  const seat = session.state.seats[name];
  const tabs = new Map<string, Tab>();
  for (const run of session.runs[name]) {
    const [{ state }, moment] = [run, momentOf(run)];
    const speaker = state.participants.at(-1);
    if (!speaker) continue;
    const turns = turnsOf(state, speaker.id).map(withoutRemedy);
    if (name === 'review') tabs.set(shortCommit(state.subject.snapshot?.head ?? state.id), { moment, speaker, turns });
    else for (const turn of turns) tabs.set(`Round ${turn.round}`, { moment, speaker, turns: [turn] });
  }
  const viewport = usePane({ tabs: [...tabs.keys()] });
  const shown = tabs.get(viewport.tab);
  const idle = hasEnded(seat) ? 'It was not asked.' : IDLE[name];
  const { label, model } = seat.participant;
  return (
    <Pane
      viewport={viewport}
      title={joined([[span(name, 'bold')], [span(model ? `${label} ${model}` : label, 'muted')]])}
      status={statusOf(seat, [...tabs.values()].at(-1))}
      {...(shown ? tabContent(shown, viewport.width) : { rows: wrap([span(idle, 'muted')], viewport.width) })}
    />
  );
}

function tabContent({ moment, speaker, turns }: Tab, width: number): PaneContent {
  const content = turnsContent(moment, speaker, turns, width);
  return { ...content, rows: chained([content.rows, ...turns.map((turn) => checkRows(turn, width))]) };
}

/** A failure's own remedy is written for a council. The pair's stands with the messages. */
function withoutRemedy(turn: Turn): Turn {
  return turn.failure ? { ...turn, failure: { ...turn.failure, remedy: '' } } : turn;
}

function statusOf({ status, closedAt }: SeatState, latest: Tab | undefined): Row[] {
  if (closedAt) return [[span('✓ closed', 'muted')]];
  if (status === 'waiting') return [[span('○ waiting', 'muted')]];
  if (status === 'completed') return [[span('✓ completed', 'good')]];
  if (status !== 'working') return [[status === 'failed' ? span('✗ failed', 'bad') : span(`■ ${status}`, 'warn')]];
  const isAsked = latest?.turns.some((turn) => turn.status === 'running');
  return latest && isAsked ? seatStatus(latest.moment, latest.speaker) : [[span('● checking', 'accent')]];
}

function checkRows({ answer }: Turn, width: number): Row[] {
  const { checks = [], recomputed } = (answer ?? {}) as Partial<Review>;
  const rows = checks.flatMap(({ check, result }) => wrap([span(check)], width, [MARKS[result]]));
  if (recomputed) {
    const { what, value, agrees } = recomputed;
    rows.push(
      ...wrap([span('Recomputed ', 'muted'), span(`${what}: ${value}`)], width, [MARKS[agrees ? 'holds' : 'fails']]),
    );
  }
  return rows.length > 0 ? [[], ...rows] : [];
}
