import { Box, Text } from 'ink';
import { memo, type ReactNode } from 'react';
import { useLayer } from '../app/layer.ts';
import { paint } from './paint.ts';
import { clip, type Row, toned, widthOf } from './row.ts';

/** Rows one below the other, each cut to the width. */
export function Lines({ rows, width, height }: { rows: readonly Row[]; width: number; height?: number }): ReactNode {
  const { hasColor, isCovered } = useLayer();
  return (
    <Box flexDirection="column" flexShrink={0} width={width} height={height}>
      {rows.slice(0, height).map((row, y) => (
        <Line key={y} text={paint(clip(isCovered ? toned(row, 'muted') : row, width), hasColor)} />
      ))}
    </Box>
  );
}

/** One row with text at both ends. The left one gives way. */
export function Ends({ left, right, width }: { left: Row; right: Row; width: number }): ReactNode {
  const end = Math.min(width, widthOf(right));
  return (
    <Box justifyContent="space-between" width={width} height={1}>
      <Lines rows={[left]} width={Math.max(0, end > 0 ? width - end - 1 : width)} />
      {end > 0 && <Lines rows={[right]} width={end} />}
    </Box>
  );
}

// An empty Text has no height.
const Line = memo(({ text }: { text: string }): ReactNode => <Text wrap="truncate">{text || ' '}</Text>);
