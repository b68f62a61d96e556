import { setImmediate } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { render } from 'ink-testing-library';
import { cloneElement } from 'react';
import { onTestFinished } from 'vitest';
import { App } from '../../components/app/app.tsx';
import { codeOfKey } from './terminal.mjs';

/** A screen in ink-testing-library, whose terminal has 100 columns. */
export function showScreen(screen, size = { width: 99, height: 30 }) {
  const tree = () => <App size={size}>{cloneElement(screen)}</App>;
  const ink = render(tree());
  onTestFinished(ink.unmount);
  const text = () => stripVTControlCharacters(ink.lastFrame());
  return {
    lines: () => text().split('\n'),
    /** Presses the keys, and gives the frame after them, with every change of the run so far. */
    async after(...keys) {
      ink.rerender(tree());
      for (const key of keys) {
        await settle(ink);
        ink.stdin.write(codeOfKey(key));
      }
      await settle(ink);
      return text();
    },
    async resize(width, height) {
      size = { width, height };
      ink.rerender(tree());
      await settle(ink);
    },
  };
}

async function settle({ frames }) {
  for (let before = -1; before !== frames.length; ) {
    before = frames.length;
    await setImmediate();
    await setImmediate();
  }
}
