import type { RoomOptions } from '../../components/room.ts';
import type { Session } from '../engine/session.ts';
import type { PairSession } from '../workflows/pair/session.ts';
import type { PhaseSession } from '../workflows/phase/session.ts';

/** Opens the room, and resolves on quit with the last session shown. Ink loads only now. */
export async function openRoom(options: RoomOptions): Promise<Session | null> {
  return (await import('../../components/room.ts')).runRoom(options);
}

/** Shows one workflow's review until the user quits. */
export async function openReviewRoom(session: Session): Promise<void> {
  return (await import('../../components/room.ts')).runReviewRoom(session);
}

/** Shows a phase run until the user quits. */
export async function openPhaseRoom(session: PhaseSession): Promise<void> {
  return (await import('../../components/phase/phase-screen.ts')).runPhaseRoom(session);
}

/** Shows a pair until the user quits. */
export async function openPairRoom(session: PairSession): Promise<void> {
  return (await import('../../components/pair/pair-screen.ts')).runPairRoom(session);
}
