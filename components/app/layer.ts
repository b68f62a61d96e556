import { createContext, useContext } from 'react';
import type { Row, Size } from '../text/row.ts';

/** The screen, or the dialog over it. */
export interface Layer {
  /** The space above the footer. */
  size: Size;
  hasColor: boolean;
  /** A covered layer is faint, and gets no keys. */
  isCovered: boolean;
}

export const LayerContext = createContext<Layer>({
  size: { width: 80, height: 24 },
  hasColor: false,
  isCovered: false,
});

/** What stands in the footer's place. */
export const MessageContext = createContext<Row | null>(null);

export function useLayer(): Layer {
  return useContext(LayerContext);
}
