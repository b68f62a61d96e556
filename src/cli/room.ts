export type { RoomOptions } from '../../components/room.ts';

/** Ink loads only now. */
export function loadRoom(): Promise<typeof import('../../components/room.ts')> {
  return import('../../components/room.ts');
}
