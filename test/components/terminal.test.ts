import { render } from 'ink-testing-library';
import { createElement } from 'react';
import { expect, onTestFinished, test, vi } from 'vitest';
import { InkDevice } from '../../components/kit/ink-device.ts';
import { Shell } from '../../components/kit/shell.ts';
import { Terminal } from '../../components/kit/terminal.tsx';
import { span } from '../../components/text/row.ts';

test('what a terminal sends becomes named keys, also when several arrive together', async () => {
  const device = new InkDevice(process, () => {});
  const shell = new Shell(device);
  const heard = [];
  shell.show({
    keys: () => [],
    edit: (edit) => heard.push(edit.key ?? `"${edit.paste}"`),
    draw: () => [[span(heard.join(' '))]],
  });
  const { stdin, lastFrame, unmount } = render(createElement(Terminal, { shell, device, color: false }));
  onTestFinished(unmount);

  for (const sent of [
    'jj語\r',
    '\u001b[Z',
    '\u001b[6~',
    '\u0010',
    '\n',
    '\u001bb',
    '\u007f',
    '\u001b[200~q q\u001b[201~',
    '\u001b',
  ])
    stdin.write(sent);
  await vi.waitFor(
    () => expect(lastFrame().trim()).toBe('j j 語 enter shift+tab pagedown ctrl+p ctrl+j alt+b backspace "q q" esc'),
    10_000,
  );
});
