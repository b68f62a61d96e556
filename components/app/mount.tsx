import { render } from 'ink';
import type { ReactNode } from 'react';
import { onShutdown } from '../../src/process/shutdown.ts';
import { App } from './app.tsx';
import type { Streams } from './terminal.ts';
import { useWindow } from './use-window.ts';

export interface MountOptions extends Partial<Streams> {
  hasMouse?: boolean;
}

/** Takes over the terminal until the user quits, and gives it back however the command ends. */
export async function mount(screen: ReactNode, options: MountOptions = {}): Promise<void> {
  const { stdin = process.stdin, stdout = process.stdout, hasMouse = true } = options;
  const ink = render(<FullWindow hasMouse={hasMouse}>{screen}</FullWindow>, {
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
  const forget = onShutdown(() => ink.unmount());
  await ink.waitUntilExit().finally(forget);
}

function FullWindow({ hasMouse, children }: { hasMouse: boolean; children: ReactNode }): ReactNode {
  const { width, height } = useWindow();
  // Ink erases to the end of each line that it writes, which on many terminals would take the last column along.
  // And it clears the terminal, scrollback too, when it leaves a frame that has filled the last row.
  const size = { width: width - 1, height: height - 1 };
  return (
    <App size={size} hasColor={!process.env.NO_COLOR} hasMouse={hasMouse}>
      {children}
    </App>
  );
}
