const CODES = {
  bold: [1, 22],
  dim: [2, 22],
  inverse: [7, 27],
  red: [31, 39],
  green: [32, 39],
  yellow: [33, 39],
  magenta: [35, 39],
  cyan: [36, 39],
} as const;

export type Style = keyof typeof CODES;

export type Paint = (text: string, ...styles: Style[]) => string;

export interface Look {
  color?: boolean;
  width?: number;
}

/** Colour is for a terminal only, and NO_COLOR turns it off there too. */
export function lookOf({ isTTY, columns }: { isTTY?: boolean; columns?: number }): Look {
  const color = isTTY === true && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
  return { color, width: columns || undefined };
}

export function painter({ color }: Look): Paint {
  return (text, ...styles) =>
    color && text !== ''
      ? styles.reduce((inner, style) => `\u001b[${CODES[style][0]}m${inner}\u001b[${CODES[style][1]}m`, text)
      : text;
}

/** `share` runs from 0 to 1. */
export function bar(share: number, cells: number): string {
  return '█'.repeat(Math.round(share * cells)).padEnd(cells, '░');
}
