export type { RoomOptions } from '../../components/council-room.tsx';

/** Ink loads only now. */
export function loadRoom(): Promise<typeof import('../../components/room.tsx')> {
  return import('../../components/room.tsx');
}
