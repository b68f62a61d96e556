import type { Participant } from '../../src/engine/events.ts';
import { turnsOf } from '../../src/engine/queries.ts';
import type { Run } from '../../src/engine/run.ts';
import type { Pane } from '../kit/pane.ts';
import { seatStatus, turnsContent } from '../run/panes/seat.ts';
import { type FrameData, NEW_VIEW } from '../run/view.ts';
import type { Transcript } from '../stream/transcript.ts';
import { unhighlighted } from '../text/highlight.ts';
import { joined, span } from '../text/row.ts';
import { wrap } from '../text/wrap.ts';

const IDLE = {
  builder: 'It has not started yet.',
  reviewer: "It is asked once a packet passes the gate's own checks.",
};

/** One side of the gate, with a tab for each of its turns: "1.2" is its second in phase 1. */
export function rolePane(role: keyof typeof IDLE, transcripts: ReadonlyMap<Run, Transcript>, now: number): Pane {
  const tabs = new Map<string, { frame: FrameData; seat: Participant }>();
  for (const [{ state }, transcript] of transcripts) {
    const seat = state.participants.at(-1);
    if (!seat || (seat.role === 'builder') !== (role === 'builder')) continue;
    const [, phase] = /phase-([^:]+)/.exec(state.request) ?? [];
    const earlier = [...tabs.keys()].filter((tab) => tab.startsWith(`${phase}.`)).length;
    tabs.set(`${phase}.${earlier + 1}`, {
      seat,
      frame: { state, transcript, now, view: NEW_VIEW, highlight: unhighlighted },
    });
  }
  const latest = [...tabs.values()].at(-1);
  return {
    id: role,
    title: latest ? joined([[span(latest.seat.label, 'bold')], [span(role, 'muted')]]) : [span(role, 'bold')],
    status: latest ? seatStatus(latest.frame, latest.seat) : [],
    tabs: [...tabs.keys()],
    content({ tab, width }) {
      const shown = tabs.get(tab);
      if (!shown) return { rows: wrap([span(IDLE[role], 'muted')], width) };
      return turnsContent(shown.frame, shown.seat, turnsOf(shown.frame.state, shown.seat.id), width);
    },
  };
}
