import { type ReactNode, useEffect, useEffectEvent, useReducer } from 'react';
import { CouncilError } from '../../src/common/errors.ts';
import { useControls } from '../app/controls.ts';
import { Screen } from '../app/screen.tsx';
import { useStatus } from '../app/use-status.ts';
import { bindKeys } from '../keys/binding.ts';
import type { Navigation } from '../run/context.ts';
import { SCRIPTED } from '../run/header.tsx';
import { Lines } from '../text/lines.tsx';
import type { Size } from '../text/row.ts';
import { outlookRows } from './outlook.ts';
import { RecentRuns } from './recent-runs.tsx';
import { RequestBox } from './request-box.tsx';
import { newStart, reduceStart, requestOf } from './start.ts';
import { convene, START_KEYS, type StartContext } from './start-keys.tsx';

interface StartScreenProps {
  navigation: Navigation;
  /** A request from the command line, which is convened at once. */
  request: string | null;
  preset: string | null;
}

const RECENT_RUNS = 100;
// Long enough for the first frame, or the next key, to go first.
const PREPARE_MS = 80;

/** The request box. While the user types, the seats warm up and the likely subject is prepared. */
export function StartScreen({ navigation, request, preset }: StartScreenProps): ReactNode {
  const { councils } = navigation;
  const controls = useControls();
  const [start, change] = useReducer(reduceStart, {
    ...newStart(request ?? '', preset),
    busy: request === null ? null : 'Convening',
  });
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

  const below = ({ width, height }: Size): ReactNode => {
    const outlook = outlookRows(start, councils.route(requestOf(start), start.preset, start.subject), width - 2);
    return (
      <>
        <Lines rows={outlook} width={width} height={Math.min(height, outlook.length + 1)} />
        <RecentRuns runs={start.runs ?? []} cursor={start.cursor} width={width} height={height - outlook.length - 1} />
      </>
    );
  };

  return (
    <Screen
      keys={start.busy ? [] : bindKeys(START_KEYS, context)}
      onEdit={(edit) => !start.busy && change({ type: 'edit', edit })}
    >
      <RequestBox
        box={start.box}
        busy={start.busy}
        focused={start.cursor === null}
        marks={councils.scripted ? [SCRIPTED] : []}
      >
        {below}
      </RequestBox>
    </Screen>
  );
}

function usePreview({ controls, navigation: { councils }, start, change }: StartContext): void {
  const [request, { preset, subject }] = [requestOf(start), start];
  useEffect(() => {
    let isLatest = true;
    const load = async (): Promise<void> => {
      const preview = await councils.prepare(request, preset, subject).catch((error: unknown) => {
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
  }, [controls, councils, request, preset, subject, change]);
}
