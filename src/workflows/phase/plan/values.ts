import type { PlanLine } from './lines.ts';

const LONGEST_PATH = 300;
export const SPAN = /`([^`]+)`/g;

export function readPaths(lines: readonly PlanLine[]): string[] {
  const paths = lines.flatMap(({ text, kind }) => {
    if (kind === 'fence') return [];
    const spans = spansIn(text);
    const words = (spans.length > 0 ? spans : text.split(/[\s,;|]+/))
      .filter((word) => word.length < LONGEST_PATH && /[\w*]/.test(word))
      .map((word) => word.replace(/^[("']|(:\d+(-\d+)?)?[)"'.:]*$/g, '').replaceAll('\\', '/'));
    const isPath = (word: string): boolean => /\/|\*\.|\.[a-z]\w*$|^[A-Z]\w+file$/.test(word) && word !== 'e.g';
    return words.filter((word) => /^[^\s]+$/.test(word) && (isPath(word) || words.length === 1));
  });
  return [...new Set(paths.map((path) => path.replace(/^\.\//, '')))];
}

/** One entry for each list item or paragraph. */
export function readEntries(lines: readonly PlanLine[]): string[] {
  const entries: string[] = [];
  for (const [index, { kind, text, number }] of lines.entries()) {
    if (kind === 'fence' || text === '') continue;
    const continues = kind === 'text' && entries.length > 0 && lines[index - 1]?.number === number - 1;
    entries.push(continues ? `${entries.pop()} ${text}` : text);
  }
  return entries;
}

export function spansIn(text: string): string[] {
  return Array.from(text.matchAll(SPAN), ([, span = '']) => span.trim());
}
