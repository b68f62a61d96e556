import type { ReactNode } from 'react';
import { Run } from '../../src/engine/run.ts';
import type { PhaseSession } from '../../src/workflows/phase/session.ts';
import { useControls } from '../app/controls.ts';
import { useDriver } from '../app/use-live.ts';
import { useMouse } from '../app/use-mouse.ts';
import { bindKeys } from '../keys/binding.ts';
import type { PaneState } from '../panes/pane-state.ts';
import { badge } from '../text/marks.ts';
import { type Span, span } from '../text/row.ts';
import { useWork } from '../work/use-work.ts';
import type { ShownWork } from '../work/work-view.tsx';
import { WorkflowScreen } from '../workflow/workflow-screen.tsx';
import { GatePane, PhasesPane } from './gate-panes.tsx';
import { PHASE_KEYS } from './phase-keys.tsx';
import { RolePane } from './role-pane.tsx';

const ROLES = ['builder', 'reviewer'] as const;

/** Builder and reviewer side by side, above the phases and the gate's decisions. */
export function PhaseScreen({ session }: { session: PhaseSession }): ReactNode {
  const controls = useControls();
  useDriver(session, runsOf);
  useMouse(session);
  const isAtWork = session.activity !== null;
  const { state, context, patch } = session;
  const runs = session.runs.filter((run) => run.state.participants.at(-1)?.role === 'builder');
  const work = useWork({ folders: context.folders, worktree: state.worktree, since: state.approved, runs }, isAtWork);
  const workOf = (tabs: PaneState['tabs']): ShownWork =>
    patch && !isAtWork && (tabs.gate === 'Patch' || work.files.length === 0) ? { ...work, ...patch } : work;
  const seats = ROLES.map((id) => ({ id, element: <RolePane role={id} runs={session.runs} /> }));
  const gate = [
    { id: 'phases', element: <PhasesPane session={session} /> },
    { id: 'gate', weight: 1.7, element: <GatePane session={session} work={work} /> },
  ];
  // Whichever half is at work gets the room.
  const rows = [
    { slots: seats, weight: isAtWork && !work.isGrowing ? 3 : 2 },
    { slots: gate, weight: isAtWork ? 2 : 3 },
  ];
  return (
    <WorkflowScreen
      name="phase"
      resumedBy="council phase run"
      title={state.plan.title}
      standing={[standingOf(session)]}
      isAtWork={isAtWork}
      isScripted={session.context.scripted}
      layout={{ rows, home: isAtWork ? 'builder' : 'gate' }}
      workOf={workOf}
      keysOf={() => bindKeys(PHASE_KEYS, { controls, session })}
    />
  );
}

function runsOf({ runs }: PhaseSession): Run[] {
  return runs;
}

function standingOf({ state, activity }: PhaseSession): Span {
  if (activity) return span(`● ${state.current ?? 'finishing'} · ${activity}`, 'accent');
  if (state.closed) return span('closed', 'muted');
  if (state.hold) return badge('HOLD', 'warn');
  return state.current === null ? badge('COMPLETE', 'good') : span('■ stopped', 'warn');
}
