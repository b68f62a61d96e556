import { Text } from 'ink';
import { useState } from 'react';
import stringWidth from 'string-width';
import { expect, test, vi } from 'vitest';
import { useControls } from '../../components/app/controls.ts';
import { Screen } from '../../components/app/screen.tsx';
import { PromptDialog } from '../../components/dialogs/prompt-dialog.tsx';
import { Frame } from '../../components/panes/frame.tsx';
import { Lines } from '../../components/text/lines.tsx';
import { span } from '../../components/text/row.ts';
import { CouncilError } from '../../src/common/errors.ts';
import { showScreen } from '../support/component.tsx';

function Echo({ onSubmit }) {
  const controls = useControls();
  const [heard, setHeard] = useState([]);
  const ask = () => controls.open(<PromptDialog title="Why?" about={[]} asks="reason" verb="go" onSubmit={onSubmit} />);
  return (
    <Screen keys={[{ keys: ['d'], run: ask }]} onEdit={(edit) => setHeard([...heard, edit.key ?? `"${edit.paste}"`])}>
      <Text>{heard.join(' ')}</Text>
    </Screen>
  );
}

test('what a terminal sends becomes named keys, also when several arrive together', async () => {
  const room = showScreen(<Echo />);
  await room.after('jj語\r', 'shift+tab', 'pagedown', 'ctrl+p', '\n', '\u001bb', '\u007f', '\u001b[200~q q\u001b[201~');
  await room.after('click 1 1', '\u001b[<0;2;2m', 'esc');
  expect(room.lines()[0]).toBe('j j 語 enter shift+tab pagedown ctrl+p ctrl+j alt+b backspace "q q" esc');
});

test('keys that arrive with the one that opens a dialog are typed into it, and a failure keeps them', async () => {
  const onSubmit = vi.fn().mockRejectedValueOnce(new CouncilError('The disk is full.', 'Make room.'));
  const room = showScreen(<Echo onSubmit={onSubmit} />);
  expect(await room.after('dodd\r')).toMatch(/The disk is full. Make room.[^]*› odd/);
  expect(await room.after('!\rx')).not.toContain('Why?');
  expect(onSubmit).toHaveBeenLastCalledWith('odd!', undefined);
  expect(room.lines()[0]).toBe('x');
});

test('a frame stays rectangular, whatever its labels and rows hold', async () => {
  const texts = ['', 'a'.repeat(90), '入力は検証されていません。'.repeat(4), 'e\u0301👍🏽❤️\t\u001b[2J\r'.repeat(9)];
  for (const [text, width] of texts.flatMap((one) => [24, 41].map((cells) => [one, cells]))) {
    const row = [span(text)];
    const labels = { title: row, status: row, tabs: row, position: row };
    const room = showScreen(
      <Frame width={width} height={4} focused {...labels}>
        <Lines rows={[row, row]} width={width - 4} />
      </Frame>,
    );
    expect(
      room
        .lines()
        .slice(0, 4)
        .map((line) => stringWidth(line)),
    ).toEqual(Array(4).fill(width));
  }
});
