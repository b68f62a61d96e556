import { type ReactNode, useMemo, useState } from 'react';
import type { Session } from '../src/engine/driver.ts';
import type { RoomApi } from '../src/workflows/council/room-api.ts';
import { useControls } from './app/controls.ts';
import type { Navigation } from './run/context.ts';
import { RunScreen } from './run/run-screen.tsx';
import { StartScreen } from './start/start-screen.tsx';

export interface RoomOptions {
  councils: RoomApi;
  /** Convened at once. Null opens the start screen. */
  request: string | null;
  preset: string | null;
  /** A run to show instead. */
  session?: Session;
}

interface CouncilRoomProps extends RoomOptions {
  /** Hears of each session as soon as it is asked for. */
  onSession: (coming: Promise<Session>) => void;
}

type Place = { session: Session } | Pick<RoomOptions, 'request' | 'preset'>;

/** The start screen and the runs that it leads to. */
export function CouncilRoom({ councils, request, preset, session, onSession }: CouncilRoomProps): ReactNode {
  const controls = useControls();
  const [place, setPlace] = useState<Place>(session ? { session } : { request, preset });
  const navigation = useMemo((): Navigation => {
    const go = (next: Place): void => {
      controls.open(null);
      setPlace(next);
    };
    return {
      councils,
      async showRun(coming) {
        onSession(coming);
        go({ session: await coming });
      },
      showStart: () => go({ request: null, preset: null }),
    };
  }, [controls, councils, onSession]);

  if ('session' in place) return <RunScreen key={place.session.id} session={place.session} navigation={navigation} />;
  return <StartScreen navigation={navigation} {...place} />;
}
