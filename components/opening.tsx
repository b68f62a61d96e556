import { RoomWindow } from './app/room-window.tsx';
import { RequestBox } from './start/request-box.tsx';
import { textBox } from './text/text-box.ts';

/** Shows the request box at once, while the engine loads. What the user types meanwhile waits for the start screen. */
export function openWindow(request: string): RoomWindow {
  return new RoomWindow(<RequestBox box={textBox(request)} busy={request === '' ? null : 'Convening'} focused />);
}
