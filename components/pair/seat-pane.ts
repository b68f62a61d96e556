import { shortCommit } from '../../src/common/hash.ts';
import type { Participant } from '../../src/engine/events.ts';
import { turnsOf } from '../../src/engine/queries.ts';
import type { Run } from '../../src/engine/run.ts';
import type { Turn } from '../../src/engine/state.ts';
import { hasEnded } from '../../src/workflows/pair/agenda.ts';
import type { SeatName } from '../../src/workflows/pair/events.ts';
import type { Review } from '../../src/workflows/pair/kind.ts';
import type { PairSession } from '../../src/workflows/pair/session.ts';
import type { SeatState } from '../../src/workflows/pair/state.ts';
import type { Pane } from '../kit/pane.ts';
import { seatStatus, turnsContent } from '../run/panes/seat.ts';
import { type FrameData, NEW_VIEW } from '../run/view.ts';
import type { Transcript } from '../stream/transcript.ts';
import { unhighlighted } from '../text/highlight.ts';
import { chained } from '../text/layout.ts';
import { joined, type Row, span } from '../text/row.ts';
import { wrap } from '../text/wrap.ts';

interface Tab {
  frame: FrameData;
  speaker: Participant;
  turns: Turn[];
}

const IDLE = { impl: 'It has not started yet.', review: 'It is asked at the first milestone.' };
const MARKS = { holds: span('✓ ', 'good'), fails: span('✗ ', 'bad'), unknown: span('? ', 'warn') };

/** A tab for each of the implementer's rounds, or for each commit that the reviewer read. */
export function pairSeatPane(session: PairSession, name: SeatName, transcripts: ReadonlyMap<Run, Transcript>): Pane {
  const seat = session.state.seats[name];
  const now = session.context.world.now();
  const tabs = new Map<string, Tab>();
  for (const run of session.runs[name]) {
    const [{ state }, transcript] = [run, transcripts.get(run)];
    const speaker = state.participants.at(-1);
    if (!transcript || !speaker) continue;
    const frame = { state, transcript, now, view: NEW_VIEW, highlight: unhighlighted };
    const turns = turnsOf(state, speaker.id).map(withoutRemedy);
    if (name === 'review') tabs.set(shortCommit(state.subject.snapshot?.head ?? state.id), { frame, speaker, turns });
    else for (const turn of turns) tabs.set(`Round ${turn.round}`, { frame, speaker, turns: [turn] });
  }
  const { label, model } = seat.participant;
  return {
    id: name,
    title: joined([[span(name, 'bold')], [span(model ? `${label} ${model}` : label, 'muted')]]),
    status: statusOf(seat, [...tabs.values()].at(-1)),
    tabs: [...tabs.keys()],
    content({ tab, width }) {
      const shown = tabs.get(tab);
      if (!shown) return { rows: wrap([span(hasEnded(seat) ? 'It was not asked.' : IDLE[name], 'muted')], width) };
      const content = turnsContent(shown.frame, shown.speaker, shown.turns, width);
      return { ...content, rows: chained([content.rows, ...shown.turns.map((turn) => checkRows(turn, width))]) };
    },
  };
}

/** A failure's own remedy is written for a council. The pair's stands with the messages. */
function withoutRemedy(turn: Turn): Turn {
  return turn.failure ? { ...turn, failure: { ...turn.failure, remedy: '' } } : turn;
}

function statusOf({ status, closedAt }: SeatState, latest: Tab | undefined): Row[] {
  if (closedAt) return [[span('✓ harvested', 'muted')]];
  if (status === 'waiting') return [[span('○ waiting', 'muted')]];
  if (status === 'completed') return [[span('✓ completed', 'good')]];
  if (status !== 'working') return [[status === 'failed' ? span('✗ failed', 'bad') : span(`■ ${status}`, 'warn')]];
  const isAsked = latest?.turns.some((turn) => turn.status === 'running');
  return latest && isAsked ? seatStatus(latest.frame, latest.speaker) : [[span('● checking', 'accent')]];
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
