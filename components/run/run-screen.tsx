import { type ReactNode, useEffect, useEffectEvent, useReducer } from 'react';
import type { Session } from '../../src/engine/driver.ts';
import { useControls } from '../app/controls.ts';
import { useLayer } from '../app/layer.ts';
import { Screen } from '../app/screen.tsx';
import { useRun, useTicks } from '../app/use-live.ts';
import { useMouse } from '../app/use-mouse.ts';
import { useSmallHeap } from '../app/use-small-heap.ts';
import { useStatus } from '../app/use-status.ts';
import { RunChange } from '../change/run-change.tsx';
import { bindKeys } from '../keys/binding.ts';
import { PaneGrid } from '../panes/pane-grid.tsx';
import { usePanes } from '../panes/use-panes.ts';
import { Lines } from '../text/lines.tsx';
import type { Row } from '../text/row.ts';
import { span } from '../text/row.ts';
import { useHighlighter } from '../text/use-highlighter.ts';
import { useFix } from '../work/use-fix.tsx';
import { FILTER_KEYS, type Navigation, type RunKeyContext } from './context.ts';
import { HEADER_HEIGHT, Header, statusOf } from './header.tsx';
import { offerProofs } from './keys/proofs.tsx';
import { QUIT_KEYS, RUN_KEYS } from './keys/table.ts';
import { runLayout } from './layout.tsx';
import { provingRows } from './proof.ts';
import { useOutdatedRows } from './use-outdated-rows.ts';
import type { FrameData } from './view.ts';
import { momentOf, NEW_VIEW, reduceView, selectedFinding } from './view.ts';

interface RunScreenProps {
  session: Session;
  /** Absent where no other council can be convened, as in a workflow. */
  navigation?: Navigation;
}

/** A run, live or stored: a council, or a workflow's review. */
export function RunScreen({ session, navigation }: RunScreenProps): ReactNode {
  const { run } = session;
  const controls = useControls();
  const { size } = useLayer();
  const state = useRun(run);
  const [view, change] = useReducer(reduceView, NEW_VIEW);
  const highlight = useHighlighter(state.findings.length > 0);
  const isRunning = state.status === 'running';
  const fix = useFix(session);
  useMouse(session);
  useSmallHeap();
  useTicks(isRunning);
  useStatus(statusOf(state), isRunning, state.status === 'interrupted');

  const frame: FrameData = { ...momentOf(run), view, highlight, work: fix.work };
  const notices = [...useOutdatedRows(session), ...provingRows(state), ...noticeRows(state.notices)];
  const body = { width: size.width, height: size.height - HEADER_HEIGHT - notices.length };
  const panes = usePanes(runLayout(frame, body), view.paneState, (next) => change({ type: 'panes', change: next }));

  const context: RunKeyContext = {
    controls,
    session,
    navigation: navigation ?? null,
    view,
    panes,
    fix,
    change,
    // A dialog keeps this context while the run goes on.
    get state() {
      return run.state;
    },
    selected: () => selectedFinding(run.state, view),
    async send(intent, done) {
      await controls.hold(session.send(intent));
      controls.say(done);
    },
  };

  const onFinished = useEffectEvent(() => controls.attempt(() => offerProofs(context)));
  useEffect(() => run.subscribe((event) => event.type === 'ended' && event.how === 'finished' && onFinished()), [run]);

  const header = <Header state={state} now={frame.now} width={size.width} />;
  const patch = fix.viewOf({ element: header, height: HEADER_HEIGHT }, bindKeys(QUIT_KEYS, context));
  if (patch) return patch;
  if (view.inChange && !view.detail)
    return <RunChange run={context} header={{ element: header, height: HEADER_HEIGHT }} />;
  return (
    <Screen
      keys={bindKeys(view.filtering ? FILTER_KEYS : RUN_KEYS, context)}
      onEdit={(edit) => change({ type: 'edit', edit })}
      onMouse={panes.point}
    >
      {header}
      <PaneGrid panes={panes} {...body} />
      <Lines rows={notices} width={size.width} />
    </Screen>
  );
}

function noticeRows(notices: readonly string[]): Row[] {
  const latest = notices.at(-1);
  const more = notices.length > 1 ? `${notices.length} notices, all under Details. ` : '';
  return latest ? [[span(' ! ', 'warn', 'bold'), span(more, 'muted'), span(latest, 'warn')]] : [];
}
