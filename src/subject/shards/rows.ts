import type { ShardPart, SubjectFile } from '../subject.ts';

export interface NumberedLine {
  /** In the old file for a removed line, else in the new one. */
  number: number;
  /** With its marker. */
  text: string;
}

/** A hunk, or as much of it as a shard holds. */
export interface Stretch {
  heading: string;
  rows: NumberedLine[];
}

export function stretchesOf(file: SubjectFile, { from, to }: ShardPart): Stretch[] {
  const stretches: Stretch[] = [];
  let at = 0;
  for (const { oldStart, newStart, heading, lines } of file.hunks) {
    const first = from - at;
    const end = Math.min(to - at, lines.length);
    at += lines.length;
    if (first >= lines.length || end <= 0) continue;
    const rows: NumberedLine[] = [];
    let oldNumber = oldStart;
    let newNumber = newStart;
    for (let index = 0; index < end; index++) {
      const text = lines[index] ?? '';
      if (index >= first) rows.push({ number: text[0] === '-' ? oldNumber : newNumber, text });
      if (text[0] !== '+') oldNumber += 1;
      if (text[0] !== '-') newNumber += 1;
    }
    stretches.push({ heading, rows });
  }
  return stretches;
}

/** Adds up to `reach` unchanged lines on both sides of each stretch, and never shows a line twice. */
export function widen(stretches: Stretch[], source: string, reach: number): Stretch[] {
  const lines = source.replace(/\r?\n$/, '').split(/\r?\n/);
  const kept = stretches.map(({ rows }) => rows.filter(({ text }) => !text.startsWith('-')));
  // A supplied patch need not match the files at hand.
  const matches = (rows: NumberedLine[]): boolean =>
    rows.length > 0 && rows.every((row) => lines[row.number - 1] === row.text.slice(1));
  if (!kept.every(matches)) return stretches;

  const unchanged = (first: number, last: number): NumberedLine[] =>
    lines.slice(first - 1, last).map((text, index) => ({ number: first + index, text: ` ${text}` }));
  let shown = 0;
  return stretches.map(({ heading, rows }, index) => {
    const first = kept[index]?.[0]?.number ?? 1;
    const last = kept[index]?.at(-1)?.number ?? first;
    const next = kept[index + 1]?.[0]?.number ?? Number.POSITIVE_INFINITY;
    const before = unchanged(Math.max(shown + 1, first - reach), first - 1);
    shown = Math.min(last + reach, next - 1);
    return { heading: before.length > 0 ? '' : heading, rows: [...before, ...rows, ...unchanged(last + 1, shown)] };
  });
}
