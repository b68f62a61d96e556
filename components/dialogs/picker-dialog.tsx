import { Box } from 'ink';
import { type ReactNode, useState } from 'react';
import { useControls } from '../app/controls.ts';
import type { Binding } from '../keys/binding.ts';
import { SCROLL_KEYS, scrolled } from '../keys/scroll.ts';
import { COLUMN_GAP, Column } from '../panes/column.tsx';
import { Lines } from '../text/lines.tsx';
import { listRows, topAround } from '../text/list.ts';
import type { Row } from '../text/row.ts';
import { span } from '../text/row.ts';
import { closeKey, DIALOG, Dialog, useDialogSize } from './dialog.tsx';

interface PickerProps<Item> {
  title: string;
  items: readonly Item[];
  /** Where the cursor starts. */
  first?: number;
  listWidth?: number;
  rowOf: (item: Item) => Row;
  previewOf: (item: Item, width: number) => Row[];
  onPick: (item: Item) => void | Promise<void>;
}

/** A list beside a preview of the item under the cursor. */
export function PickerDialog<Item>(props: PickerProps<Item>): ReactNode {
  const { title, items, first = 0, listWidth = 22, rowOf, previewOf, onPick } = props;
  const controls = useControls();
  const { width, height } = useDialogSize(96);
  const [cursor, setCursor] = useState(Math.max(0, first));
  const previewWidth = width - listWidth - COLUMN_GAP;
  const previews = items.map((item) => previewOf(item, previewWidth));
  const visible = Math.min(Math.max(items.length, ...previews.map(({ length }) => length)), height - 2);
  const top = topAround(cursor, visible, items.length);
  const list = listRows(items, { width: listWidth, cursor, focused: true }, rowOf);
  const keys: Binding<void>[] = [
    {
      keys: SCROLL_KEYS,
      help: 'move',
      group: DIALOG,
      hint: ['j/k', 'move'],
      run: (_, key) => setCursor(scrolled(cursor, key, visible, items.length - 1)),
    },
    {
      keys: ['enter'],
      help: 'choose',
      group: DIALOG,
      hint: ['⏎', 'choose'],
      run() {
        controls.open(null);
        return onPick(items[cursor] as Item);
      },
    },
    closeKey(controls, 'cancel', 'q'),
  ];
  return (
    <Dialog title={[span(title, 'bold')]} keys={keys} width={width} height={visible + 2}>
      <Box paddingY={1}>
        <Column rows={list.slice(top, top + visible)} width={listWidth} height={visible} />
        <Lines rows={previews[cursor] ?? []} width={previewWidth} height={visible} />
      </Box>
    </Dialog>
  );
}
