import { beside, filled } from '../../text/layout.ts';
import { type Row, span } from '../../text/row.ts';
import { CHROME, drawBox } from '../box.ts';
import { type Binding, bindKeys } from '../keys.ts';
import { listRows, topAround } from '../list.ts';
import type { Controls, Screen } from '../screen.ts';
import { SCROLL_KEYS, scrolled } from '../scroll.ts';
import { closeKey, DIALOG } from './reader.ts';

export interface Picker<Item> {
  title: string;
  items: readonly Item[];
  cursor: number;
  rowOf(item: Item): Row;
  previewOf(item: Item, width: number): Row[];
  pick(item: Item): void | Promise<void>;
}

const LIST_WIDTH = 22;
const PAGE = 10;

/** A list beside a preview of the item under the cursor. */
export function pickerDialog<Item>(controls: Controls, picker: Picker<Item>): Screen {
  const { items } = picker;
  let cursor = Math.max(0, picker.cursor);
  const table: Binding<void>[] = [
    {
      keys: SCROLL_KEYS,
      help: 'move',
      group: DIALOG,
      hint: ['j/k', 'move'],
      run(_, key) {
        cursor = scrolled(cursor, key, PAGE, items.length - 1);
      },
    },
    {
      keys: ['enter'],
      help: 'choose',
      group: DIALOG,
      hint: ['⏎', 'choose'],
      run() {
        controls.open(null);
        return picker.pick(items[cursor] as Item);
      },
    },
    closeKey(controls, 'cancel', 'q'),
  ];
  return {
    keys: () => bindKeys(table, undefined),
    draw(size) {
      const width = Math.min(96, size.width - 4);
      const previewWidth = width - CHROME.width - LIST_WIDTH - 3;
      const previews = items.map((item) => picker.previewOf(item, previewWidth));
      const tallest = Math.max(items.length, ...previews.map(({ length }) => length));
      const visible = Math.min(tallest, size.height - CHROME.height - 2);
      const top = topAround(cursor, visible, items.length);
      const list = listRows(items, { width: LIST_WIDTH, cursor, focused: true }, (item) => picker.rowOf(item));
      const columns = [
        { rows: list.slice(top, top + visible), width: LIST_WIDTH },
        { rows: filled(previews[cursor] ?? [], visible), width: previewWidth },
      ];
      const rows = [[], ...beside(columns, [span(' │ ', 'muted')]), []];
      return drawBox({ width, height: rows.length + 2, title: [span(picker.title, 'bold')], rows, focused: true });
    },
  };
}
