import { Box } from 'ink';
import type { ReactNode } from 'react';
import { shares } from '../text/layout.ts';
import type { Size } from '../text/row.ts';
import { PlaceContext } from './use-pane.ts';
import type { Panes } from './use-panes.ts';

/** Panes in rows, or the zoomed one alone. Each is told its size, since its text is wrapped before Ink lays it out. */
export function PaneGrid({ panes, width, height }: Size & { panes: Panes }): ReactNode {
  const all = panes.layout.rows.flatMap(({ slots }) => slots);
  const rows = panes.state.zoomed
    ? [{ slots: all.filter(({ id }) => id === panes.focused), weight: 1 }]
    : panes.layout.rows;
  const heights = shares(
    height,
    rows.map(({ weight }) => weight),
  );
  return (
    <Box flexDirection="column" flexShrink={0}>
      {rows.map(({ slots }, y) => {
        const widths = shares(
          width,
          slots.map(({ weight = 1 }) => weight),
        );
        return (
          <Box key={y}>
            {slots.map((slot, x) => {
              const size = { width: widths[x] ?? 0, height: heights[y] ?? 0 };
              return (
                <PlaceContext key={slot.id} value={{ panes, id: slot.id, digit: all.indexOf(slot) + 1, size }}>
                  {slot.element}
                </PlaceContext>
              );
            })}
          </Box>
        );
      })}
    </Box>
  );
}
