import { Box } from 'ink';
import type { ReactNode } from 'react';
import { Lines } from '../text/lines.tsx';
import type { Row, Size } from '../text/row.ts';

/** The line after a column, and a space on each side. */
export const COLUMN_GAP = 3;

/** Rows with a line on their right, to stand beside others. */
export function Column({ rows, width, height }: Size & { rows: readonly Row[] }): ReactNode {
  return (
    <Box
      flexShrink={0}
      paddingRight={1}
      marginRight={1}
      borderStyle="single"
      borderDimColor
      borderTop={false}
      borderBottom={false}
      borderLeft={false}
    >
      <Lines rows={rows} width={width} height={height} />
    </Box>
  );
}
