import type { Row, Size } from '../text/row.ts';
import type { Key } from './keys.ts';
import type { TextEdit } from './text-box.ts';

/** What fills the terminal above the footer. A dialog is a screen that draws a smaller box. */
export interface Screen {
  draw(size: Size): Row[];
  keys(): Key[];
  /** Gets pasted text, and each key that no binding took. */
  edit?(edit: TextEdit): void;
  /** Starts following what the screen shows, and returns the way to stop. */
  enter?(): () => void;
}

/** The terminal itself. */
export interface Device {
  repaint(): void;
  bell(): void;
  copy(text: string): void;
  /** Gives the terminal to another program until `work` ends. */
  lend(work: () => Promise<void>): Promise<void>;
  /** With an error, the room ends by throwing it. */
  quit(error?: unknown): void;
}

/** What a screen can ask for. */
export interface Controls {
  readonly device: Device;
  show(screen: Screen): void;
  /** Null closes the dialog. */
  open(dialog: Screen | null): void;
  /** A line in the footer's place, until the next key. */
  say(text: string, tone?: 'good' | 'warn'): void;
  /** Paints soon. Call it as often as things change. */
  refresh(): void;
  /** Shows a CouncilError that `work` throws in a dialog. Any other error ends the room. */
  attempt(work: () => void | Promise<void>): void;
}
