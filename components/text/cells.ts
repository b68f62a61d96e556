import stringWidth from 'string-width';

// Latin text and council's own symbols.
const NARROW = /^[ -~·×…•−‹›←-↓⏎─-▟▸●○◆■✓✗]*$/;

/** Whether each character is known to take one cell, without the costly general measure. */
export function isNarrow(text: string): boolean {
  return NARROW.test(text);
}

/** As Ink measures it. Reports use a lighter library, since this one takes as long to load as Node does to start. */
export function cellsOf(text: string): number {
  return isNarrow(text) ? text.length : stringWidth(text);
}
