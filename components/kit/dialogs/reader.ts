import type { CouncilError } from '../../../src/common/errors.ts';
import { paragraphs } from '../../text/layout.ts';
import { fit, type Row, span } from '../../text/row.ts';
import { wrap } from '../../text/wrap.ts';
import { CHROME, drawBox, thumbOf } from '../box.ts';
import { type Binding, bindKeys, describeKeys, GENERAL, type Key } from '../keys.ts';
import type { Controls, Screen } from '../screen.ts';
import { clamp, SCROLL_KEYS, scrolled } from '../scroll.ts';

export const DIALOG = 'Dialogs';
export const KEY_COLUMN = 12;

/** The key that closes a dialog and does nothing else. */
export function closeKey(controls: Controls, word: string, ...more: string[]): Binding<void> {
  return { keys: ['esc', ...more], help: word, group: DIALOG, hint: ['esc', word], run: () => controls.open(null) };
}

export function confirmDialog(
  controls: Controls,
  { title, text, verb }: { title: string; text: string; verb: string },
  confirmed: () => void | Promise<void>,
): Screen {
  const run = (): void | Promise<void> => {
    controls.open(null);
    return confirmed();
  };
  return readerDialog([span(title, 'bold')], 62, (width) => wrap([span(text)], width), [
    { keys: ['enter', 'y'], help: verb, group: DIALOG, hint: ['⏎', verb], run },
    closeKey(controls, 'cancel', 'n'),
  ]);
}

export function errorDialog(controls: Controls, { message, remedy }: CouncilError): Screen {
  const rowsOf = (text: string, width: number, ...tones: 'bold'[]): Row[] =>
    text.split('\n').flatMap((line) => wrap([span(line, ...tones)], width));
  return readerDialog(
    [span('✗ That did not work', 'bad', 'bold')],
    76,
    (width) => paragraphs([rowsOf(message, width, 'bold'), rowsOf(remedy, width)]),
    [closeKey(controls, 'close', 'enter', 'q')],
  );
}

/** Every key of a screen by group. Those that cannot act now are faint. */
export function helpDialog(
  controls: Controls,
  keys: readonly Key[],
  legend: (width: number) => Row[] = () => [],
): Screen {
  const groups = [...new Set([...keys.map(({ group }) => group).filter((group) => group !== GENERAL), GENERAL])];
  const groupRows = (group: string, width: number): Row[] => {
    const own = keys.filter((key) => key.group === group);
    const column = Math.max(KEY_COLUMN, ...own.map((key) => describeKeys(key).length + 4));
    const keyRows = (key: Key): Row[] =>
      wrap(
        [key.refusal?.() ? span(key.help, 'muted') : span(key.help)],
        width,
        fit([span(`  ${describeKeys(key)}`, 'accent')], column),
      );
    return [[span(group, 'bold')], ...own.flatMap(keyRows)];
  };
  return readerDialog(
    [span('Keys', 'bold')],
    96,
    (width) => paragraphs([...groups.map((group) => groupRows(group, width)), legend(width)]),
    [closeKey(controls, 'close', '?', 'q', 'enter')],
  );
}

/** Text in a box, which scrolls when it must. */
export function readerDialog(
  title: Row,
  widest: number,
  rowsOf: (width: number) => Row[],
  keys: Binding<void>[],
): Screen {
  let top = 0;
  let visible = 0;
  let hidden = 0;
  const scroll: Binding<void> = {
    keys: SCROLL_KEYS,
    help: 'scroll',
    group: DIALOG,
    hint: ['j/k', 'scroll'],
    hinted: () => hidden > 0,
    run(_, key) {
      top = scrolled(top, key, visible, hidden);
    },
  };
  return {
    keys: () => bindKeys([...keys, scroll], undefined),
    draw(size) {
      const width = Math.min(widest, size.width - 4);
      const rows = [[], ...rowsOf(width - CHROME.width), []];
      visible = Math.min(rows.length, size.height - CHROME.height);
      hidden = rows.length - visible;
      top = clamp(top, hidden);
      const thumb = thumbOf(top, visible, rows.length);
      return drawBox({ width, height: visible + CHROME.height, title, rows: rows.slice(top), focused: true, thumb });
    },
  };
}
