import { stripVTControlCharacters } from 'node:util';
import stringWidth from 'string-width';

// Latin text and council's own symbols.
const NARROW = /^[ -~·×…•−‹›←-↓⏎─-▟▸●○◆■✓✗]*$/;

/** Whether each character is known to take one cell, without the costly general measure. */
export function isNarrow(text: string): boolean {
  return NARROW.test(text);
}

/** How wide the text is in a terminal. Colour codes take no room. */
export function cellsOf(text: string): number {
  const bare = stripVTControlCharacters(text);
  return isNarrow(bare) ? bare.length : stringWidth(bare);
}
