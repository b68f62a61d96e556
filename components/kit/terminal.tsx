import { Transform, useApp, useInput, usePaste, useStdout, useWindowSize } from 'ink';
import { type ReactNode, useEffect, useRef, useSyncExternalStore } from 'react';
import { paint } from '../text/paint.ts';
import type { InkDevice } from './ink-device.ts';
import { keyNames } from './key-names.ts';
import type { Shell } from './shell.ts';

const ERASE_SCREEN = '\u001b[H\u001b[2J';

/** Hands keys to the shell and its rows to Ink. */
export function Terminal({ shell, device, color }: { shell: Shell; device: InkDevice; color: boolean }): ReactNode {
  const app = useApp();
  const { write } = useStdout();
  const { columns, rows } = useWindowSize();
  useSyncExternalStore(device.subscribe, device.frame);
  useInput((input, key) => shell.press(keyNames(input, key)));
  usePaste((text) => shell.paste(text));
  useEffect(() => device.attach(app), [device, app]);

  // A terminal moves its rows as it resizes, so Ink's record of what is where no longer holds.
  const size = useRef(`${columns}×${rows}`);
  useEffect(() => {
    if (size.current === `${columns}×${rows}`) return;
    size.current = `${columns}×${rows}`;
    void app.waitUntilRenderFlush().then(() => write(ERASE_SCREEN));
  }, [app, write, columns, rows]);

  // Ink erases to the end of each line that it writes, which on many terminals would take the last column along.
  const lines = shell.draw({ width: columns - 1, height: rows }).map((row) => paint(row, color));
  // The rows are laid out already. Passed as a transform they skip Ink's measuring, whose cache never forgets a text.
  return <Transform transform={(_, y) => lines[y] ?? ''}>{`${' \n'.repeat(rows - 1)} `}</Transform>;
}
