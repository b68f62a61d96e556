import { type ReactNode, useEffect, useState } from 'react';
import { oneLine } from '../../src/common/text.ts';
import { Run } from '../../src/engine/run.ts';
import type { SeatName } from '../../src/workflows/pair/events.ts';
import { SEATS } from '../../src/workflows/pair/events.ts';
import { describePair, type PairResult } from '../../src/workflows/pair/result.ts';
import type { PairSession } from '../../src/workflows/pair/session.ts';
import { watchPair } from '../../src/workflows/pair/watch.ts';
import { useControls } from '../app/controls.ts';
import { useLayer } from '../app/layer.ts';
import { useDriver } from '../app/use-live.ts';
import { useMouse } from '../app/use-mouse.ts';
import { bindKeys } from '../keys/binding.ts';
import type { PaneSlot } from '../panes/use-panes.ts';
import { badge, outcomeTone } from '../text/marks.ts';
import { gap, type Row, span } from '../text/row.ts';
import { useWork } from '../work/use-work.ts';
import { WORK, WorkPane } from '../work/work-pane.tsx';
import { WorkflowScreen } from '../workflow/workflow-screen.tsx';
import { MESSAGES, MessagesPane } from './messages-pane.tsx';
import { PAIR_KEYS } from './pair-keys.tsx';
import { PairSeatPane } from './seat-pane.tsx';

const THREE_COLUMNS = 110;

/** The two seats, and the messages between them. `first` is the pair as it stood when the room opened. */
export function PairScreen({ session, first }: { session: PairSession; first: PairResult }): ReactNode {
  const controls = useControls();
  const { width } = useLayer().size;
  const result = usePairResult(session, first);
  useDriver(session, runsOf);
  useMouse(session);
  useEffect(() => controls.attempt(() => session.settled()), [controls, session]);

  const isAtWork = session.isWorking;
  const slotOf = (id: SeatName): PaneSlot => ({ id, element: <PairSeatPane session={session} name={id} /> });
  const { worktree, closedAt } = session.state.seats.impl;
  const site = { folders: session.context.folders, runs: session.runs.impl, version: result.head };
  const work = useWork({ ...site, worktree: closedAt ? null : worktree }, isAtWork);
  const isWide = width >= THREE_COLUMNS;
  const messages = { id: MESSAGES, element: <MessagesPane result={result} work={isWide ? null : work} /> };
  const diff = { id: WORK, element: <WorkPane work={work} /> };
  const rows = isWide
    ? [
        { slots: [slotOf('impl'), messages, slotOf('review')], weight: 3 },
        ...(closedAt ? [] : [{ slots: [diff], weight: 2 }]),
      ]
    : [
        { slots: SEATS.map(slotOf), weight: isAtWork && !work.isGrowing ? 3 : 2 },
        { slots: [messages], weight: isAtWork ? 2 : 3 },
      ];
  return (
    <WorkflowScreen
      name="pair"
      resumedBy="council pair resume"
      title={oneLine(session.state.task.slice(0, 400))}
      standing={standingOf(result)}
      isAtWork={isAtWork}
      isScripted={session.context.scripted}
      layout={{ rows, home: isAtWork ? 'impl' : MESSAGES }}
      workOf={() => work}
      keysOf={(panes) => bindKeys(PAIR_KEYS, { controls, session, result, panes })}
    />
  );
}

function usePairResult(session: PairSession, first: PairResult): PairResult {
  const { device } = useControls();
  const [result, setResult] = useState(first);
  useEffect(() => {
    let looked = Promise.resolve(JSON.stringify(first));
    const look = (): void => {
      looked = looked.then(async (before) => {
        const now = await describePair(session.context.folders, session.state);
        const text = JSON.stringify(now);
        if (text !== before) setResult(now);
        return text;
      });
      looked.catch((error: unknown) => device.quit(error));
    };
    const unwatch = watchPair(session.context.folders, session.state, () => {
      session.refresh();
      look();
    });
    const stop = session.subscribe(look);
    look();
    return () => {
      unwatch();
      stop();
    };
  }, [device, session, first]);
  return result;
}

function runsOf({ runs }: PairSession): Run[] {
  return SEATS.flatMap((seat) => runs[seat]);
}

function standingOf({ status, outcome, rounds, max_rounds: cap, seats }: PairResult): Row {
  if (status === 'finished') return [badge(outcome.toUpperCase(), outcomeTone(outcome))];
  if (status !== 'running') return [span(`■ ${status}`, 'warn')];
  const round = Math.max(1, Math.min(cap, rounds + Number(seats[0]?.state === 'working')));
  return [span('● at work', 'accent'), gap(1), span(`round ${round} of ${cap}`, 'muted')];
}
