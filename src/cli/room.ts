export type { RoomWindow } from '../../components/app/room-window.tsx';
export type { RoomOptions } from '../../components/council-room.tsx';

/** Ink loads only now. */
export function loadRoom(): Promise<typeof import('../../components/room.tsx')> {
  return import('../../components/room.tsx');
}

/** The room's first frame, which needs Ink and none of the engine. */
export function loadOpening(): Promise<typeof import('../../components/opening.tsx')> {
  return import('../../components/opening.tsx');
}
