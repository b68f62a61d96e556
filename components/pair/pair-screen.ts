import { oneLine } from '../../src/common/text.ts';
import { SEATS } from '../../src/workflows/pair/events.ts';
import { describePair, type PairResult } from '../../src/workflows/pair/result.ts';
import type { PairSession } from '../../src/workflows/pair/session.ts';
import type { Streams } from '../kit/ink-device.ts';
import { bindKeys } from '../kit/keys.ts';
import { mount } from '../kit/mount.tsx';
import type { Controls } from '../kit/screen.ts';
import { badge, outcomeTone } from '../text/marks.ts';
import { gap, type Row, span } from '../text/row.ts';
import { WorkflowScreen } from '../workflow/workflow-screen.ts';
import { MESSAGES, messagesPane } from './messages-pane.ts';
import { PAIR_KEYS, type PairContext } from './pair-keys.ts';
import { pairSeatPane } from './seat-pane.ts';

const THREE_COLUMNS = 110;
// How soon the room sees a commit made by hand, or another terminal's step while nothing drives the pair.
const LOOK_MS = 2000;

/** Shows a pair until the user quits. */
export function runPairRoom(session: PairSession, streams?: Streams): Promise<void> {
  return mount(async (controls) => {
    controls.show(pairScreen(controls, session, await describePair(session.context.folders, session.state)));
    controls.attempt(() => session.settled());
  }, streams);
}

function pairScreen(controls: Controls, session: PairSession, result: PairResult): WorkflowScreen {
  const context: PairContext = { controls, session, result, focused: () => screen.focused() };
  let looked = Promise.resolve();
  const look = (): void => {
    looked = looked.then(async () => {
      const now = await describePair(session.context.folders, session.state);
      if (JSON.stringify(now) === JSON.stringify(context.result)) return;
      context.result = now;
      controls.refresh();
    });
    looked.catch((error: unknown) => controls.device.quit(error));
  };
  const screen: WorkflowScreen = new WorkflowScreen(controls, {
    name: 'pair',
    resumedBy: 'council pair resume',
    title: () => oneLine(session.state.task.slice(0, 400)),
    standing: () => standingOf(context.result),
    isAtWork: () => session.isWorking,
    runs: () => SEATS.flatMap((seat) => session.runs[seat]),
    keys: () => bindKeys(PAIR_KEYS, context),
    subscribe(listener) {
      const clock = setInterval(() => {
        session.refresh();
        look();
      }, LOOK_MS).unref();
      const leavers = [session.subscribe(listener), session.subscribe(look), (): void => clearInterval(clock)];
      look();
      return () => {
        for (const leave of leavers) leave();
      };
    },
    grid(transcripts, { width }) {
      const impl = pairSeatPane(session, 'impl', transcripts);
      const review = pairSeatPane(session, 'review', transcripts);
      const messages = messagesPane(context.result);
      const rows =
        width >= THREE_COLUMNS
          ? [{ panes: [impl, messages, review], weight: 1 }]
          : [
              { panes: [impl, review], weight: session.isWorking ? 3 : 2 },
              { panes: [messages], weight: session.isWorking ? 2 : 3 },
            ];
      return { rows, home: session.isWorking ? 'impl' : MESSAGES };
    },
  });
  return screen;
}

function standingOf({ status, outcome, rounds, max_rounds: cap, seats }: PairResult): Row {
  if (status === 'finished') return [badge(outcome.toUpperCase(), outcomeTone(outcome))];
  if (status !== 'running') return [span(`■ ${status}`, 'warn')];
  const round = Math.max(1, Math.min(cap, rounds + Number(seats[0]?.state === 'working')));
  return [span('● at work', 'accent'), gap(1), span(`round ${round} of ${cap}`, 'muted')];
}
