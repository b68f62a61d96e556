import { Box, type DOMElement } from 'ink';
import type { ReactNode, Ref } from 'react';
import { useLayer } from '../app/layer.ts';
import { Lines } from '../text/lines.tsx';
import { clip, gap, type Row, type Size, span, widthOf } from '../text/row.ts';

export interface FrameProps extends Size {
  /** In the top border, on the left and the right. */
  title: Row;
  status?: Row;
  /** In the bottom border, on the left and the right. */
  tabs?: Row;
  position?: Row;
  focused: boolean;
  /** `visible` rows from `top` on, of `length`, are on screen below `offset` rows that stay put. */
  scroll?: { top: number; visible: number; length: number; offset?: number };
  ref?: Ref<DOMElement>;
  children: ReactNode;
}

/** The cells that a frame's border and padding take from its width and height. */
export const CHROME: Size = { width: 4, height: 2 };

const SHORTEST_TITLE = 8;

/** A rounded box with labels in its border. */
export function Frame({ width, height, focused, scroll, ref, children, ...labels }: FrameProps): ReactNode {
  const { hasColor, isCovered } = useLayer();
  const isLit = focused && !isCovered;
  return (
    <Box ref={ref} flexShrink={0} width={width} height={height}>
      <Box
        width={width}
        height={height}
        flexDirection="column"
        paddingX={1}
        borderStyle="round"
        borderColor={isLit && hasColor ? 'cyan' : undefined}
        borderDimColor={!isLit}
      >
        {children}
      </Box>
      <BorderLabels top={0} width={width} start={labels.title} end={labels.status} />
      <BorderLabels top={height - 1} width={width} start={labels.tabs} end={labels.position} />
      {scroll && scroll.length > scroll.visible && <Thumb {...scroll} focused={focused} />}
    </Box>
  );
}

function BorderLabels(props: { top: number; width: number; start?: Row; end?: Row }): ReactNode {
  const { top, start = [], end = [] } = props;
  const room = props.width - 4;
  const right = padded(clip(end, room - Math.min(widthOf(start), SHORTEST_TITLE) - 5));
  const left = padded(clip(start, room - widthOf(right) - (right.length > 0 ? 3 : 2)));
  return (
    <Box position="absolute" top={top} left={2} width={room} justifyContent="space-between">
      <Lines rows={left.length > 0 ? [left] : []} width={widthOf(left)} />
      <Lines rows={right.length > 0 ? [right] : []} width={widthOf(right)} />
    </Box>
  );
}

function Thumb(props: NonNullable<FrameProps['scroll']> & { focused: boolean }): ReactNode {
  const { top, visible, length, offset = 0, focused } = props;
  const size = Math.max(1, Math.floor((visible * visible) / length));
  const from = offset + Math.round((top / (length - visible)) * (visible - size));
  return (
    <Box position="absolute" top={from + 1} right={0}>
      <Lines rows={Array.from({ length: size }, () => [span('┃', focused ? 'accent' : 'muted')])} width={1} />
    </Box>
  );
}

function padded(label: Row): Row {
  return widthOf(label) > 0 ? [gap(1), ...label, gap(1)] : [];
}
