import type { ReactNode } from 'react';
import type { Participant } from '../../src/engine/events.ts';
import { turnsOf } from '../../src/engine/queries.ts';
import type { Run } from '../../src/engine/run.ts';
import { Pane } from '../panes/pane.tsx';
import { usePane } from '../panes/use-pane.ts';
import { seatStatus, turnsContent } from '../run/panes/seat.tsx';
import type { RunMoment } from '../run/view.ts';
import { momentOf } from '../run/view.ts';
import { joined, span } from '../text/row.ts';
import { wrap } from '../text/wrap.ts';

const IDLE = {
  builder: 'It has not started yet.',
  reviewer: "It is asked once a packet passes the gate's own checks.",
};

/** One side of the gate, with a tab for each of its turns: "1.2" is its second in phase 1. */
export function RolePane({ role, runs }: { role: keyof typeof IDLE; runs: readonly Run[] }): ReactNode {
  const tabs = new Map<string, { moment: RunMoment; seat: Participant }>();
  for (const run of runs) {
    const seat = run.state.participants.at(-1);
    if (!seat || (seat.role === 'builder') !== (role === 'builder')) continue;
    const [, phase] = /phase-([^:]+)/.exec(run.state.request) ?? [];
    const earlier = [...tabs.keys()].filter((tab) => tab.startsWith(`${phase}.`)).length;
    tabs.set(`${phase}.${earlier + 1}`, { seat, moment: momentOf(run) });
  }
  const viewport = usePane({ tabs: [...tabs.keys()] });
  const [latest, shown] = [[...tabs.values()].at(-1), tabs.get(viewport.tab)];
  const content = shown
    ? turnsContent(shown.moment, shown.seat, turnsOf(shown.moment.state, shown.seat.id), viewport.width)
    : { rows: wrap([span(IDLE[role], 'muted')], viewport.width) };
  return (
    <Pane
      viewport={viewport}
      title={latest ? joined([[span(latest.seat.label, 'bold')], [span(role, 'muted')]]) : [span(role, 'bold')]}
      status={latest ? seatStatus(latest.moment, latest.seat) : []}
      {...content}
    />
  );
}
