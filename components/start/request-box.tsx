import { Box } from 'ink';
import type { ReactNode } from 'react';
import { useLayer } from '../app/layer.ts';
import { CHROME, Frame } from '../panes/frame.tsx';
import { Ends, Lines } from '../text/lines.tsx';
import type { Row, Size } from '../text/row.ts';
import { span } from '../text/row.ts';
import type { TextBox } from '../text/text-box.ts';
import { textBoxRows } from '../text/text-box.ts';

interface RequestBoxProps {
  box: TextBox;
  /** What the user is waiting for. */
  busy: string | null;
  focused: boolean;
  /** To the right of the motto. */
  marks?: Row;
  /** What stands below the box, in the space that is left. */
  children?: (size: Size) => ReactNode;
}

/** What an empty box asks for. */
export const USUAL_REQUEST = 'Review this change';

const WIDEST = 100;
const MOTTO_HEIGHT = 2;

/** The top of the start screen. It imports nothing of the engine, so it can be drawn while that loads. */
export function RequestBox({ box, busy, focused, marks = [], children }: RequestBoxProps): ReactNode {
  const { size } = useLayer();
  const width = Math.min(WIDEST, size.width);
  const typed = textBoxRows(box, width - CHROME.width, size.height >= 30 ? 8 : 4, USUAL_REQUEST, focused && !busy);
  const above = Math.max(1, Math.floor((size.height - 22) / 4));
  const height = Math.max(2, typed.length) + CHROME.height;
  const motto = [
    span(' council ', 'accent', 'inverse', 'bold'),
    span('  Models argue. Code checks the evidence.', 'muted'),
  ];
  return (
    <Box flexDirection="column" marginLeft={Math.floor((size.width - width) / 2)} width={width} marginTop={above}>
      <Box paddingX={1} height={MOTTO_HEIGHT}>
        <Ends left={motto} right={marks} width={width - 2} />
      </Box>
      <Frame
        width={width}
        height={height}
        title={[span('What should the council look at?', 'bold')]}
        status={busy ? [span(`● ${busy}…`, 'accent')] : []}
        focused={focused}
      >
        <Lines rows={typed} width={width - CHROME.width} />
      </Frame>
      {children?.({ width, height: size.height - above - MOTTO_HEIGHT - height })}
    </Box>
  );
}
