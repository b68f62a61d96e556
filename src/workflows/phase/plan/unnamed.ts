import { labelOf } from './labels.ts';
import { bare, type Line } from './lines.ts';

/** Headings of one level, or else numbered items, of which several have files or checks of their own. */
export function findLabelledParts(lines: readonly Line[]): Line[] {
  const kinds = [2, 3, 4].map(
    (depth) =>
      (line: Line): boolean =>
        line.kind === 'heading' && line.level === depth,
  );
  for (const isPart of [...kinds, (line: Line): boolean => line.kind === 'item' && /^\d/.test(line.raw)]) {
    const parts = new Set<Line>();
    let part: Line | null = null;
    for (const line of lines) {
      const field = labelOf(line)?.field;
      if (!field && isPart(line)) part = line;
      else if (line.kind === 'heading' && line.level <= (part?.level ?? 0)) part = null;
      else if (part && (field === 'paths' || field === 'verification')) parts.add(part);
    }
    if (parts.size < 2) continue;
    // A part between two others is a phase even without labels.
    const numbers = [...parts].map(({ number }) => number);
    const isWithin = ({ number }: Line): boolean => number >= Math.min(...numbers) && number <= Math.max(...numbers);
    return lines.filter((line) => isPart(line) && !labelOf(line) && bare(line.text) !== '' && isWithin(line));
  }
  return [];
}
