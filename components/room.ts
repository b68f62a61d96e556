import type { Driver, Session } from '../src/engine/driver.ts';
import { ReviewSession } from '../src/engine/review/session.ts';
import { Councils } from '../src/workflows/council/councils.ts';
import { COUNCIL } from '../src/workflows/council/kind.ts';
import type { RoomApi } from '../src/workflows/council/room-api.ts';
import { Fix } from '../src/workflows/fix/fix.ts';
import { PairSession } from '../src/workflows/pair/session.ts';
import { PhaseSession } from '../src/workflows/phase/session.ts';
import type { Streams } from './kit/ink-device.ts';
import { mount } from './kit/mount.tsx';
import { runPairRoom } from './pair/pair-screen.ts';
import { runPhaseRoom } from './phase/phase-screen.ts';
import type { Navigation } from './run/context.ts';
import { RUN_KEYS } from './run/keys/table.ts';
import { RunScreen } from './run/run-screen.ts';
import { convene } from './start/start-keys.ts';
import { StartScreen } from './start/start-screen.ts';

export interface RoomOptions {
  councils: RoomApi;
  /** Convened at once. Null opens the start screen. */
  request: string | null;
  preset: string | null;
  /** A run to show instead. */
  session?: Session;
}

/** Resolves on quit with the last session shown. Rejects if the request that it was given cannot be convened. */
export async function runRoom(
  { councils, request, preset, session }: RoomOptions,
  streams?: Streams,
): Promise<Session | null> {
  let last: Promise<Session | null> = Promise.resolve(null);
  await mount((controls) => {
    const navigation: Navigation = {
      councils,
      async showRun(coming) {
        // A council that is still being convened when the user quits is handed back too, so that it gets closed.
        const before = last;
        last = coming.catch(() => before);
        controls.show(new RunScreen(controls, await coming, RUN_KEYS, navigation));
      },
      showStart: () => controls.show(new StartScreen(controls, navigation, '', null)),
    };
    if (session) return navigation.showRun(Promise.resolve(session));
    const start = new StartScreen(controls, navigation, request ?? '', preset);
    if (request !== null) convene(start).catch((error: unknown) => controls.device.quit(error));
    return controls.show(start);
  }, streams);
  return last;
}

/** Shows any workflow's work until the user quits. Resolves with the last review shown, if the room showed reviews. */
export async function runRoomOf(driver: Driver, streams?: Streams): Promise<Session | null> {
  if (driver instanceof PhaseSession) await runPhaseRoom(driver, streams);
  else if (driver instanceof PairSession) await runPairRoom(driver, streams);
  else if (driver instanceof Fix) await runReviewRoom(driver, streams);
  if (!(driver instanceof ReviewSession)) return null;
  if (driver.kind !== COUNCIL.name) return runReviewRoom(driver, streams).then(() => driver);
  return runRoom({ councils: await Councils.around(driver), session: driver, request: null, preset: null }, streams);
}

/** One run in the room, with no way to convene a council. */
export function runReviewRoom(session: Session, streams?: Streams): Promise<void> {
  return mount((controls) => controls.show(new RunScreen(controls, session, RUN_KEYS, null)), streams);
}
