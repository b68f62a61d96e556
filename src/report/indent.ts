/** The lines of a text, set in by `cells`. A blank text has none. */
export function indented(text: string, cells = 2): string[] {
  return text.trim() === ''
    ? []
    : text
        .trim()
        .split('\n')
        .map((line) => ' '.repeat(cells) + line);
}
