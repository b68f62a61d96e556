import type { Host } from '../src/council/host.ts';
import type { Session } from '../src/engine/session.ts';
import type { Streams } from './kit/ink-device.ts';
import { mount } from './kit/mount.tsx';
import type { Lobby } from './run/context.ts';
import { RUN_KEYS } from './run/run-keys.ts';
import { RunScreen } from './run/run-screen.ts';
import { convene } from './start/start-keys.ts';
import { StartScreen } from './start/start-screen.ts';

export interface RoomOptions {
  host: Host;
  /** Convened at once. Null opens the start screen. */
  request: string | null;
  preset: string | null;
  /** A run to show instead. */
  session?: Session;
}

/** Resolves on quit with the last session shown. Rejects if the request that it was given cannot be convened. */
export async function runRoom(
  { host, request, preset, session }: RoomOptions,
  streams?: Streams,
): Promise<Session | null> {
  let last: Session | null = null;
  await mount((controls) => {
    const lobby: Lobby = {
      host,
      showRun(shown) {
        last = shown;
        controls.show(new RunScreen(controls, shown, RUN_KEYS, lobby));
      },
      showStart: () => controls.show(new StartScreen(controls, lobby, '', null)),
    };
    if (session) return lobby.showRun(session);
    const start = new StartScreen(controls, lobby, request ?? '', preset);
    controls.show(start);
    if (request !== null) convene(start).catch((error: unknown) => controls.device.quit(error));
  }, streams);
  return last;
}

/** A workflow's review in the room, with no way to convene a council. */
export function runReviewRoom(session: Session, streams?: Streams): Promise<void> {
  return mount((controls) => controls.show(new RunScreen(controls, session, RUN_KEYS)), streams);
}
