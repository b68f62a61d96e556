import { createContext, type ReactElement, useContext } from 'react';

/** The terminal itself. */
export interface Device {
  /** Rings the bell and sends a desktop notification. */
  notify(text: string): void;
  setTitle(text: string): void;
  setMouse(isOn: boolean): void;
  copy(text: string): void;
  /** Gives the terminal to another program until `work` ends. */
  lend(work: () => Promise<void>): Promise<void>;
  /** With an error, the room ends by throwing it. */
  quit(error?: unknown): void;
}

/** What a screen can ask of the room. It stays the same object. */
export interface Controls {
  readonly device: Device;
  /** Null closes the dialog. */
  open(dialog: ReactElement | null): void;
  /** A line in the footer's place, until the next key. */
  say(text: string, tone?: 'good' | 'warn'): void;
  /** Keys wait until `work` is over, and so act on its result. They are dropped if it fails. */
  hold: <Result>(work: Promise<Result>) => Promise<Result>;
  /** Shows a CouncilError that `work` throws in a dialog. Any other error ends the room. */
  attempt(work: () => void | Promise<void>): void;
}

export const ControlsContext = createContext<Controls | null>(null);

export function useControls(): Controls {
  const controls = useContext(ControlsContext);
  if (!controls) throw new Error('A screen must be inside <App>.');
  return controls;
}
