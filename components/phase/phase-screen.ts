import type { PhaseSession } from '../../src/workflows/phase/session.ts';
import type { Streams } from '../kit/ink-device.ts';
import { bindKeys } from '../kit/keys.ts';
import { mount } from '../kit/mount.tsx';
import type { Controls } from '../kit/screen.ts';
import { badge } from '../text/marks.ts';
import { type Span, span } from '../text/row.ts';
import { WorkflowScreen } from '../workflow/workflow-screen.ts';
import { gatePane, phasesPane } from './gate-panes.ts';
import { PHASE_KEYS } from './phase-keys.ts';
import { rolePane } from './seat-panes.ts';

/** Shows a phase run until the user quits. */
export function runPhaseRoom(session: PhaseSession, streams?: Streams): Promise<void> {
  return mount((controls) => controls.show(phaseScreen(controls, session)), streams);
}

/** Builder and reviewer side by side, above the phases and the gate's decisions. */
function phaseScreen(controls: Controls, session: PhaseSession): WorkflowScreen {
  return new WorkflowScreen(controls, {
    name: 'phase',
    resumedBy: 'council phase run',
    title: () => session.state.plan.title,
    standing: () => [standingOf(session)],
    isAtWork: () => session.activity !== null,
    runs: () => session.runs,
    subscribe: (listener) => session.subscribe(listener),
    keys: () => bindKeys(PHASE_KEYS, { controls, session }),
    // Whichever half is at work gets the room.
    grid(transcripts) {
      const now = session.context.world.now();
      const seats = [rolePane('builder', transcripts, now), rolePane('reviewer', transcripts, now)];
      const rows = [
        { panes: seats, weight: session.activity ? 3 : 2 },
        { panes: [phasesPane(session), gatePane(session)], weight: session.activity ? 2 : 3 },
      ];
      return { rows, home: session.activity ? 'builder' : 'gate' };
    },
  });
}

function standingOf({ state, activity }: PhaseSession): Span {
  if (activity) return span(`● ${state.current ?? 'finishing'} · ${activity}`, 'accent');
  if (state.closed) return span('closed', 'muted');
  if (state.hold) return badge('HOLD', 'warn');
  return state.current === null ? badge('COMPLETE', 'good') : span('■ stopped', 'warn');
}
