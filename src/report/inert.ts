import { plain } from '../common/text.ts';

/** A copy in which no string holds an escape or control code, so that a renderer cannot forget one. */
export function plainCopy<T>(value: T): T {
  return JSON.parse(JSON.stringify(value, (_key, item: unknown) => (typeof item === 'string' ? plain(item) : item)));
}

/** Breaks what a CI runner reads as a command. It comes last, since wrapping can move `::` to the start of a line. */
export function disarm(text: string): string {
  return text.replace(/^([^\S\n]*:)(?=:)/gm, '$1 ').replace(/##(?=\w*\[)/g, '# #');
}

/** Lines of any origin as text that a terminal or a CI runner only shows. */
export function linesText(lines: readonly string[]): string {
  return disarm(plain(lines.map((line) => `${line.trimEnd()}\n`).join('')));
}
