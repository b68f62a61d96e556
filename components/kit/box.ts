import type { Tone } from '../text/paint.ts';
import { clip, fit, gap, type Row, type Size, span, widthOf } from '../text/row.ts';

export interface Box extends Size {
  title: Row;
  /** In the top border, on the right. */
  status?: Row;
  /** In the bottom border, on the left and the right. */
  tabs?: Row;
  position?: Row;
  rows: readonly Row[];
  focused: boolean;
  /** The rows of the right border that show where the text is scrolled to. */
  thumb?: { from: number; to: number } | null;
}

/** The cells that a box's border and padding take from its width and height. */
export const CHROME: Size = { width: 4, height: 2 };

const SHORTEST_TITLE = 8;

export function drawBox({ width, height, title, status = [], tabs = [], position = [], ...box }: Box): Row[] {
  const tone: Tone = box.focused ? 'accent' : 'muted';
  const [left, right, thumb] = [span('│ ', tone), span(' │', tone), span(' ┃', tone)];
  const body = Array.from({ length: Math.max(0, height - CHROME.height) }, (_, y) => [
    left,
    ...fit(box.rows[y] ?? [], width - CHROME.width),
    box.thumb && y >= box.thumb.from && y < box.thumb.to ? thumb : right,
  ]);
  return [border('╭╮', title, status, width, tone), ...body, border('╰╯', tabs, position, width, tone)];
}

/** Where `visible` rows from `top` on stand among `length`, on a track that begins at row `offset`. */
export function thumbOf(top: number, visible: number, length: number, offset = 0): Box['thumb'] {
  if (length <= visible) return null;
  const size = Math.max(1, Math.floor((visible * visible) / length));
  const from = offset + Math.round((top / (length - visible)) * (visible - size));
  return { from, to: from + size };
}

function border(corners: string, start: Row, end: Row, width: number, tone: Tone): Row {
  const room = width - 4;
  const right = padded(clip(end, room - Math.min(widthOf(start), SHORTEST_TITLE) - 5));
  const left = padded(clip(start, room - widthOf(right) - (right.length > 0 ? 3 : 2)));
  const line = '─'.repeat(Math.max(0, room - widthOf(left) - widthOf(right)));
  return [span(`${corners[0]}─`, tone), ...left, span(line, tone), ...right, span(`─${corners[1]}`, tone)];
}

function padded(label: Row): Row {
  return widthOf(label) > 0 ? [gap(1), ...label, gap(1)] : [];
}
