/** Only the terminal's own sixteen colours, which its theme has already made readable on its background. */
const TONES = {
  bold: { color: [1], plain: [1] },
  muted: { color: [2], plain: [2] },
  italic: { color: [3], plain: [3] },
  inverse: { color: [7], plain: [7] },
  strike: { color: [9], plain: [9] },
  bad: { color: [31], plain: [] },
  good: { color: [32], plain: [] },
  warn: { color: [33], plain: [] },
  blue: { color: [94], plain: [] },
  violet: { color: [35], plain: [] },
  accent: { color: [36], plain: [] },
  selected: { color: [36, 7], plain: [7] },
} as const;

export type Tone = keyof typeof TONES;

/** A row as terminal text. Without colour, weight and inversion remain. */
export function paint(row: readonly { text: string; tones: readonly Tone[] }[], color: boolean): string {
  let line = '';
  let open = '';
  for (const { text, tones } of row) {
    let codes = '';
    for (const tone of tones) for (const code of TONES[tone][color ? 'color' : 'plain']) codes += `\u001b[${code}m`;
    if (codes !== open) line += (open ? '\u001b[0m' : '') + codes;
    open = codes;
    line += text;
  }
  return open ? `${line}\u001b[0m` : line;
}
