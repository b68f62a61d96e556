import { Box, type DOMElement } from 'ink';
import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { clamp } from '../keys/scroll.ts';
import { Lines } from '../text/lines.tsx';
import { topShowing } from '../text/list.ts';
import type { Tone } from '../text/paint.ts';
import { firstFit, joined, type Row, type Rows, span, widthOf } from '../text/row.ts';
import { COLUMN_GAP, Column } from './column.tsx';
import { Frame } from './frame.tsx';
import type { Viewport } from './use-pane.ts';

export interface PaneContent {
  rows: Rows;
  /** Shows the end until the user scrolls. */
  follows?: boolean;
  /** Rows that stay put above, below and to the left of those that scroll. */
  head?: readonly Row[];
  foot?: readonly Row[];
  aside?: { rows: readonly Row[]; width: number };
}

interface PaneProps extends PaneContent {
  viewport: Viewport;
  /** In a narrow pane only its first span is shown. */
  title: Row;
  /** Wordings from the fullest to the shortest: the first that fits is shown. */
  status?: readonly Row[];
  /** In place of "3 of 22" or "↓ 12". */
  position?: Row;
  /** The first row to show, for a pane that scrolls by rules of its own. */
  top?: number;
}

// The digit, and the spaces and line around title and status.
const HEADING_CHROME = 9;

/** A titled box of scrolling rows. Only those on screen are asked for, so their number costs nothing. */
export function Pane(props: PaneProps): ReactNode {
  const { viewport, rows, follows = false, head = [], foot = [], aside } = props;
  const { place, width, height, focused, items, cursor, tab } = viewport;
  const { length } = rows;
  const visible = Math.max(1, height - head.length - foot.length);
  const listTop = useListTop(cursor, visible, items ? length : 0);
  const wanted = props.top ?? place.panes.state.tops[`${place.id}/${tab}`] ?? (follows ? length : 0);
  const top = items ? listTop : clamp(wanted, length - visible);
  const scroll = { top, visible, length, offset: head.length };

  const box = useRef<DOMElement>(null);
  useLayoutEffect(() =>
    place.panes.report({ ...viewport, ...scroll, id: place.id, follows }, box.current as DOMElement),
  );

  const more = length > top + visible ? `↓ ${length - top - visible}` : '';
  const tones: Tone[] = focused ? ['accent', 'bold', 'inverse'] : ['muted'];
  const { title, status } = headingOf(props, width - HEADING_CHROME);
  const room = aside ? width - aside.width - COLUMN_GAP : width;
  return (
    <Frame
      ref={box}
      {...place.size}
      focused={focused}
      title={[span(focused ? ` ${place.digit} ` : `[${place.digit}]`, ...tones), span(' '), ...title]}
      status={status}
      tabs={tabsRow(viewport, width - more.length - 6)}
      position={props.position ?? [span(items?.length ? `${cursor + 1} of ${items.length}` : more, 'muted')]}
      scroll={scroll}
    >
      <Box>
        {aside && <Column {...aside} height={height} />}
        <Box flexDirection="column">
          <Lines rows={head.slice(0, height - 1)} width={room} />
          <Lines rows={rows.slice(top, top + visible)} width={room} height={visible} />
          <Lines rows={foot} width={room} />
        </Box>
      </Box>
    </Frame>
  );
}

/** A list holds still while its cursor is in view, so that a click never moves the row away from the pointer. */
function useListTop(cursor: number, visible: number, length: number): number {
  const [before, setTop] = useState(0);
  const top = topShowing(cursor, before, visible, length);
  if (top !== before) setTop(top);
  return top;
}

function headingOf({ title: full, status: wordings = [] }: PaneProps, width: number): { title: Row; status: Row } {
  const shortest = widthOf(wordings.at(-1) ?? []);
  const title = widthOf(full) + shortest <= width ? full : full.slice(0, 1);
  return { title, status: firstFit(wordings, Math.max(1, width - widthOf(title))) };
}

function tabsRow({ tabs, tab, focused }: Viewport, width: number): Row {
  if (tabs.length < 2) return [];
  const current = focused ? span(`‹${tab}›`, 'accent', 'bold') : span(`‹${tab}›`);
  const all = tabs.map((name) => [name === tab ? current : span(name, 'muted')]);
  const short = [current, span(` ${tabs.indexOf(tab) + 1}/${tabs.length}`, 'muted')];
  return firstFit([joined(all), joined(all, span(' ')), short], width);
}
