import { Box } from 'ink';
import { type ReactNode, useState } from 'react';
import { useControls } from '../app/controls.ts';
import { useLayer } from '../app/layer.ts';
import { Screen } from '../app/screen.tsx';
import { useTicks } from '../app/use-live.ts';
import { useStatus } from '../app/use-status.ts';
import { ConfirmDialog } from '../dialogs/confirm-dialog.tsx';
import type { Binding, Key } from '../keys/binding.ts';
import { bindKeys } from '../keys/binding.ts';
import { helpKey, leavingKeys } from '../keys/general-keys.tsx';
import { PaneGrid } from '../panes/pane-grid.tsx';
import { PANE_KEYS } from '../panes/pane-keys.ts';
import type { PaneState } from '../panes/pane-state.ts';
import { NEW_PANE_STATE } from '../panes/pane-state.ts';
import type { PaneLayout, Panes } from '../panes/use-panes.ts';
import { usePanes } from '../panes/use-panes.ts';
import { SCRIPTED } from '../run/header.tsx';
import { Ends } from '../text/lines.tsx';
import { badge } from '../text/marks.ts';
import type { Row } from '../text/row.ts';
import { clip, gap, span } from '../text/row.ts';
import type { ShownWork } from '../work/work-view.tsx';
import { WorkView } from '../work/work-view.tsx';

interface WorkflowScreenProps {
  name: string;
  /** The command that carries on after quitting. */
  resumedBy: string;
  title: string;
  standing: Row;
  isAtWork: boolean;
  isScripted: boolean;
  layout: PaneLayout;
  keysOf: (panes: Panes) => Key[];
  /** The builder's work that `d` opens, given the tab that the user has chosen in each pane. */
  workOf: (tabs: PaneState['tabs']) => ShownWork;
}

export const DIFF_KEY: Binding<{ work: ShownWork; show: () => void }> = {
  keys: ['d'],
  help: "Read the builder's diff on the whole screen",
  group: 'The work',
  hint: ['d', 'diff'],
  refusal: ({ work }) => (work.files.length > 0 ? null : (work.problem ?? 'No changed file is waiting.')),
  run: ({ show }) => show(),
};

/** A header above panes in which a workflow's child runs stream. */
export function WorkflowScreen(props: WorkflowScreenProps): ReactNode {
  const { name, title, standing, isAtWork } = props;
  const controls = useControls();
  const { width, height } = useLayer().size;
  const [paneState, setPaneState] = useState(NEW_PANE_STATE);
  const panes = usePanes(props.layout, paneState, setPaneState);
  const [showsWork, setShowsWork] = useState(false);
  const work = props.workOf(paneState.tabs);
  useTicks(isAtWork);
  useStatus(`${name} ${standing.map(({ text }) => text).join('')}`, isAtWork);

  const quit = (): void => controls.device.quit();
  const text = `The seats are at work. What they have done is kept, and \`${props.resumedBy}\` carries on from it.`;
  const askFirst = (): void =>
    controls.open(<ConfirmDialog title="Quit?" text={text} verb="stop and quit" onConfirm={quit} />);
  const leaving = bindKeys(leavingKeys(isAtWork ? askFirst : quit), { controls });
  const keys: Key[] = [
    ...props.keysOf(panes),
    ...bindKeys([DIFF_KEY], { work, show: () => setShowsWork(true) }),
    ...bindKeys(PANE_KEYS, { panes }),
    ...bindKeys([helpKey(() => ({ keys }))], { controls }),
    ...leaving,
  ];

  const header = (
    <Box paddingX={1}>
      <Ends
        left={[badge('council', 'accent'), gap(1), span(name, 'bold'), gap(2), span(title)]}
        right={clip([...(props.isScripted ? [SCRIPTED, gap(1)] : []), ...standing], Math.floor(width / 2))}
        width={width - 2}
      />
    </Box>
  );
  if (showsWork) {
    const close = (): void => setShowsWork(false);
    return <WorkView work={work} header={{ element: header, height: 1 }} keys={() => leaving} onClose={close} />;
  }
  return (
    <Screen keys={keys} onMouse={panes.point}>
      {header}
      <PaneGrid panes={panes} width={width} height={height - 1} />
    </Screen>
  );
}
