import { Box } from 'ink';
import { type ReactNode, useEffect, useEffectEvent, useReducer } from 'react';
import { CouncilError } from '../../src/common/errors.ts';
import { useControls } from '../app/controls.ts';
import { useLayer } from '../app/layer.ts';
import { Screen } from '../app/screen.tsx';
import { useStatus } from '../app/use-status.ts';
import { bindKeys } from '../keys/binding.ts';
import { CHROME, Frame } from '../panes/frame.tsx';
import type { Navigation } from '../run/context.ts';
import { SCRIPTED } from '../run/header.tsx';
import { Ends, Lines } from '../text/lines.tsx';
import { badge } from '../text/marks.ts';
import { span } from '../text/row.ts';
import { textBoxRows } from '../text/text-box.ts';
import { outlookRows } from './outlook.ts';
import { RecentRuns } from './recent-runs.tsx';
import { newStart, reduceStart, requestOf, USUAL_REQUEST } from './start.ts';
import { convene, START_KEYS, type StartContext } from './start-keys.tsx';

interface StartScreenProps {
  navigation: Navigation;
  /** A request from the command line, which is convened at once. */
  request: string | null;
  preset: string | null;
}

const WIDEST = 100;
const RECENT_RUNS = 100;
// Long enough for the first frame, or the next key, to go first.
const PREPARE_MS = 80;

/** The request box. While the user types, the seats warm up and the likely subject is prepared. */
export function StartScreen({ navigation, request, preset }: StartScreenProps): ReactNode {
  const { councils } = navigation;
  const controls = useControls();
  const { size } = useLayer();
  const [start, change] = useReducer(reduceStart, newStart(request ?? '', preset));
  const context: StartContext = {
    controls,
    navigation,
    start,
    change,
    async leaveFor(busy, session) {
      change({ type: 'set', to: { busy } });
      await navigation.showRun(session()).finally(() => change({ type: 'set', to: { busy: null } }));
    },
  };
  useStatus('start', false);
  usePreview(context);

  const onEnter = useEffectEvent(() => {
    if (request !== null) convene(context).catch((error: unknown) => controls.device.quit(error));
    controls.attempt(async () => change({ type: 'set', to: { runs: await councils.recent(RECENT_RUNS) } }));
  });
  useEffect(() => onEnter(), []);

  const width = Math.min(WIDEST, size.width);
  const isTyping = start.cursor === null;
  const typed = textBoxRows(
    start.box,
    width - CHROME.width,
    size.height >= 30 ? 8 : 4,
    USUAL_REQUEST,
    isTyping && !start.busy,
  );
  const above = Math.max(1, Math.floor((size.height - 22) / 4));
  const boxHeight = Math.max(2, typed.length) + CHROME.height;
  const outlook = outlookRows(start, councils.route(requestOf(start), start.preset), width - 2);
  const spare = size.height - above - 2 - boxHeight;

  return (
    <Screen
      keys={start.busy ? [] : bindKeys(START_KEYS, context)}
      onEdit={(edit) => !start.busy && change({ type: 'edit', edit })}
    >
      <Box flexDirection="column" alignSelf="center" width={width} marginTop={above}>
        <Box paddingX={1} marginBottom={1}>
          <Ends
            left={[badge('council', 'accent'), span('  Models argue. Code checks the evidence.', 'muted')]}
            right={councils.scripted ? [SCRIPTED] : []}
            width={width - 2}
          />
        </Box>
        <Frame
          width={width}
          height={boxHeight}
          title={[span('What should the council look at?', 'bold')]}
          status={start.busy ? [span(`● ${start.busy}…`, 'accent')] : []}
          focused={isTyping}
        >
          <Lines rows={typed} width={width - CHROME.width} />
        </Frame>
        <Lines rows={outlook} width={width} height={Math.min(spare, outlook.length + 1)} />
        <RecentRuns runs={start.runs ?? []} cursor={start.cursor} width={width} height={spare - outlook.length - 1} />
      </Box>
    </Screen>
  );
}

function usePreview({ controls, navigation: { councils }, start, change }: StartContext): void {
  const [request, { preset }] = [requestOf(start), start];
  useEffect(() => {
    let isLatest = true;
    const load = async (): Promise<void> => {
      const preview = await councils.prepare(request, preset).catch((error: unknown) => {
        if (!(error instanceof CouncilError)) throw error;
        // A dialog would take the keys from someone who is typing.
        return { subject: { problem: `${error.message} ${error.remedy}` }, seats: [] };
      });
      if (isLatest) change({ type: 'set', to: { preview } });
    };
    const timer = setTimeout(() => controls.attempt(load), PREPARE_MS);
    return () => {
      isLatest = false;
      clearTimeout(timer);
    };
  }, [controls, councils, request, preset, change]);
}
