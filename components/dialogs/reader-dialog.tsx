import { type ReactNode, useState } from 'react';
import type { Binding } from '../keys/binding.ts';
import { clamp, SCROLL_KEYS, scrolled } from '../keys/scroll.ts';
import { chained } from '../text/layout.ts';
import { Lines } from '../text/lines.tsx';
import type { Row, Rows } from '../text/row.ts';
import { DIALOG, Dialog, useDialogSize } from './dialog.tsx';

interface ReaderProps {
  title: Row;
  widest: number;
  rowsOf: (width: number) => Rows;
  keys: readonly Binding<void>[];
}

/** Text in a box, which scrolls when it must. */
export function ReaderDialog({ title, widest, rowsOf, keys }: ReaderProps): ReactNode {
  const { width, height } = useDialogSize(widest);
  const [wanted, setTop] = useState(0);
  const rows = chained([[[]], rowsOf(width), [[]]]);
  const visible = Math.min(rows.length, height);
  const hidden = rows.length - visible;
  const top = clamp(wanted, hidden);
  const scroll: Binding<void> = {
    keys: SCROLL_KEYS,
    help: 'scroll',
    group: DIALOG,
    hint: ['j/k', 'scroll'],
    hinted: () => hidden > 0,
    run: (_, key) => setTop(scrolled(top, key, visible, hidden)),
  };
  return (
    <Dialog
      title={title}
      keys={[...keys, scroll]}
      width={width}
      height={visible}
      scroll={{ top, visible, length: rows.length }}
    >
      <Lines rows={rows.slice(top, top + visible)} width={width} />
    </Dialog>
  );
}
