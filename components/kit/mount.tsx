import { render } from 'ink';
import { onShutdown } from '../../src/process/shutdown.ts';
import { InkDevice, type Streams } from './ink-device.ts';
import type { Controls } from './screen.ts';
import { Shell } from './shell.ts';
import { Terminal } from './terminal.tsx';

/** Takes over the terminal until the user quits, and gives it back however the command ends. `begin` shows a screen. */
export async function mount(
  begin: (controls: Controls) => void | Promise<void>,
  { stdin, stdout }: Streams = process,
): Promise<void> {
  let failure: unknown;
  const device = new InkDevice({ stdin, stdout }, (error) => {
    failure ??= error;
    // Not from within the key handler or the render that asked for it.
    queueMicrotask(() => ink.unmount());
  });
  const shell = new Shell(device);
  await begin(shell);
  const ink = render(<Terminal shell={shell} device={device} color={!process.env.NO_COLOR} />, {
    stdin,
    stdout: sparingScrollback(stdout),
    alternateScreen: true,
    incrementalRendering: true,
    interactive: true,
    exitOnCtrlC: false,
    patchConsole: false,
    isScreenReaderEnabled: false,
    maxFps: 240,
  });
  const forget = onShutdown(() => ink.unmount());
  try {
    await ink.waitUntilExit();
  } finally {
    forget();
    shell.close();
  }
  if (failure !== undefined) throw failure;
}

/** When a window shrinks, Ink clears the terminal with a code that would also erase the user's scrollback. */
function sparingScrollback(stdout: NodeJS.WriteStream): NodeJS.WriteStream {
  const write = (text: string, done?: () => void): boolean => stdout.write(text.replace('\u001b[3J', ''), done);
  return new Proxy(stdout, {
    get(target, name) {
      const value: unknown = name === 'write' ? write : Reflect.get(target, name);
      return typeof value === 'function' ? value.bind(target) : value;
    },
  });
}
