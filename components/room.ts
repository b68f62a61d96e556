import type { Session } from '../src/engine/session.ts';
import type { Host } from '../src/workflows/council/host.ts';
import type { Streams } from './kit/ink-device.ts';
import { mount } from './kit/mount.tsx';
import type { Controls, Screen } from './kit/screen.ts';
import type { Lobby } from './run/context.ts';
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

// After the first frame, and before anyone has typed a request.
const PRELOAD_MS = 300;

/** Resolves on quit with the last session shown. Rejects if the request that it was given cannot be convened. */
export async function runRoom(
  { host, request, preset, session }: RoomOptions,
  streams?: Streams,
): Promise<Session | null> {
  let last: Promise<Session | null> = Promise.resolve(null);
  await mount((controls) => {
    const lobby: Lobby = {
      host,
      async showRun(coming) {
        // A council that is still being convened when the user quits is handed back too, so that it gets closed.
        const before = last;
        last = coming.catch(() => before);
        controls.show(await runScreen(controls, await coming, lobby));
      },
      showStart: () => controls.show(new StartScreen(controls, lobby, '', null)),
    };
    if (session) return lobby.showRun(Promise.resolve(session));
    const start = new StartScreen(controls, lobby, request ?? '', preset);
    if (request !== null) convene(start).catch((error: unknown) => controls.device.quit(error));
    else
      setTimeout(() => void loadRunScreen().catch((error: unknown) => controls.device.quit(error)), PRELOAD_MS).unref();
    return controls.show(start);
  }, streams);
  return last;
}

/** A workflow's review in the room, with no way to convene a council. */
export function runReviewRoom(session: Session, streams?: Streams): Promise<void> {
  return mount(async (controls) => controls.show(await runScreen(controls, session, null)), streams);
}

/** Loaded apart, so that the start screen does not wait for it. */
async function runScreen(controls: Controls, session: Session, lobby: Lobby | null): Promise<Screen> {
  const [{ RunScreen }, { RUN_KEYS }] = await loadRunScreen();
  return new RunScreen(controls, session, RUN_KEYS, lobby);
}

function loadRunScreen(): Promise<[typeof import('./run/run-screen.ts'), typeof import('./run/keys/table.ts')]> {
  return Promise.all([import('./run/run-screen.ts'), import('./run/keys/table.ts')]);
}
