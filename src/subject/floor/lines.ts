import type { Hunk } from '../subject.ts';

const QUOTE_LENGTH = 240;

/** A hunk's lines as the new file has them. */
export function newLines(hunk: Hunk): { line: number; text: string; added: boolean }[] {
  return hunk.lines
    .filter((text) => !text.startsWith('-'))
    .map((text, index) => ({ line: hunk.newStart + index, text: text.slice(1), added: text.startsWith('+') }));
}

export function addedLines(hunk: Hunk): { line: number; text: string }[] {
  return newLines(hunk).filter(({ added }) => added);
}

/** The line, or of a very long one the stretch around `column`. */
export function quoteAround(text: string, column: number): string {
  const start = text.length > QUOTE_LENGTH ? Math.max(0, column - QUOTE_LENGTH / 2) : 0;
  return text.slice(start, start + QUOTE_LENGTH).trim();
}
