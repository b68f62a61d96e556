import { type Instance, render } from 'ink';
import type { ReactNode } from 'react';
import { onShutdown } from '../../src/process/shutdown.ts';
import { App } from './app.tsx';
import { type Streams, toFirstColumn } from './terminal.ts';
import { useWindow } from './use-window.ts';

/** The terminal, taken over until the user quits and given back however the command ends. */
export class RoomWindow {
  readonly closed: Promise<void>;
  readonly #ink: Instance;
  #isClosed = false;

  constructor(screen: ReactNode, { stdin, stdout }: Streams = process) {
    toFirstColumn(stdout);
    this.#ink = render(<FullWindow>{screen}</FullWindow>, {
      stdin,
      stdout,
      alternateScreen: true,
      incrementalRendering: true,
      interactive: true,
      exitOnCtrlC: false,
      patchConsole: false,
      isScreenReaderEnabled: false,
      maxFps: 120,
    });
    const forget = onShutdown(() => this.#ink.unmount());
    this.closed = this.#ink
      .waitUntilExit()
      .finally(() => {
        this.#isClosed = true;
        forget();
      })
      .then(() => {});
  }

  show(screen: ReactNode): void {
    if (!this.#isClosed) this.#ink.rerender(<FullWindow>{screen}</FullWindow>);
  }
}

/** A window that is open already, or the streams for a new one. */
export type Display = RoomWindow | Streams;

/** Shows the screen until the user quits. */
export function mount(screen: ReactNode, display?: Display): Promise<void> {
  if (!(display instanceof RoomWindow)) return new RoomWindow(screen, display).closed;
  display.show(screen);
  return display.closed;
}

function FullWindow({ children }: { children: ReactNode }): ReactNode {
  const { width, height } = useWindow();
  // Ink erases to the end of each line that it writes, which on many terminals would take the last column along.
  // And it clears the terminal, scrollback too, when it leaves a frame that has filled the last row.
  const size = { width: width - 1, height: height - 1 };
  return (
    <App size={size} hasColor={!process.env.NO_COLOR}>
      {children}
    </App>
  );
}
