import type { Driver, Session } from '../src/engine/driver.ts';
import { ReviewSession } from '../src/engine/review/session.ts';
import { Councils } from '../src/workflows/council/councils.ts';
import { COUNCIL } from '../src/workflows/council/kind.ts';
import { Fix } from '../src/workflows/fix/fix.ts';
import { TriageSession } from '../src/workflows/open.ts';
import { describePair } from '../src/workflows/pair/result.ts';
import { PairSession } from '../src/workflows/pair/session.ts';
import { PhaseSession } from '../src/workflows/phase/session.ts';
import type { Display } from './app/room-window.tsx';
import { mount } from './app/room-window.tsx';
import type { RoomOptions } from './council-room.tsx';
import { CouncilRoom } from './council-room.tsx';
import { PairScreen } from './pair/pair-screen.tsx';
import { PhaseScreen } from './phase/phase-screen.tsx';
import { RunScreen } from './run/run-screen.tsx';

/** Resolves on quit with the last session shown. Rejects if the request that it was given cannot be convened. */
export async function runRoom(options: RoomOptions, display?: Display): Promise<Session | null> {
  let last = Promise.resolve(options.session ?? null);
  // A council that is still being convened when the user quits is handed back too, so that it gets closed.
  const onSession = (coming: Promise<Session>): void => {
    const before = last;
    last = coming.catch(() => before);
  };
  await mount(<CouncilRoom {...options} onSession={onSession} />, display);
  return last;
}

/** Shows any workflow's work until the user quits. Resolves with the last review shown, if the room showed reviews. */
export async function runRoomOf(driver: Driver, display?: Display): Promise<Session | null> {
  if (driver instanceof PhaseSession) await mount(<PhaseScreen session={driver} />, display);
  else if (driver instanceof PairSession) {
    const first = await describePair(driver.context.folders, driver.state);
    await mount(<PairScreen session={driver} first={first} />, display);
  } else if (driver instanceof Fix) await runReviewRoom(driver, display);
  if (driver instanceof TriageSession) return runReviewRoom(driver, display).then(() => driver);
  if (!(driver instanceof ReviewSession)) return null;
  if (driver.kind !== COUNCIL.name) return runReviewRoom(driver, display).then(() => driver);
  return runRoom({ councils: await Councils.around(driver), session: driver, request: null, preset: null }, display);
}

/** One run in the room, with no way to convene a council. */
export function runReviewRoom(session: Session, display?: Display): Promise<void> {
  return mount(<RunScreen session={session} />, display);
}
