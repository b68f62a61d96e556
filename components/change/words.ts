import { diffArrays } from 'diff';
import type { Line } from './items.ts';

export type Stretch = [from: number, to: number];

const WORDS =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]|[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{M}\d_]+|\s+|./gu;
const LONGEST_COMPARED = 2000;
const MOST_EDITS = 60;
const FARTHEST_PARTNER = 12;
// With less in common the line is a new one, and marks would only be noise.
const LEAST_KEPT = 0.45;

/** The words by which a line differs from the one that it replaces, or that replaces it. */
export function changedWords(line: Line): Stretch[] {
  const other = partnerOf(line);
  if (!other || line.text.length + other.text.length > 2 * LONGEST_COMPARED) return [];
  const [before, after] = line.mark === '-' ? [line, other] : [other, line];
  const changes = diffArrays(before.text.match(WORDS) ?? [], after.text.match(WORDS) ?? [], {
    maxEditLength: MOST_EDITS,
  });
  const stretches: Stretch[] = [];
  let [at, kept] = [0, 0];
  for (const { added, removed, value } of changes ?? []) {
    if (line === before ? added : removed) continue;
    const text = value.join('');
    const last = stretches.at(-1);
    if (!added && !removed) kept += text.trim().length;
    else if (last && line.text.slice(last[1], at).trim() === '') last[1] = at + text.length;
    else stretches.push([at, at + text.length]);
    at += text.length;
  }
  return 2 * kept >= LEAST_KEPT * (before.text.trim().length + after.text.trim().length) ? stretches : [];
}

/** The line that it replaces, or that replaces it. */
export function partnerOf(line: Line): Line | undefined {
  const other = likestTo(line);
  return other && likestTo(other) === line ? other : undefined;
}

/** The line across from it or, where the sides differ in length, the nearby one that begins and ends most like it. */
function likestTo({ edit, mark, index, text }: Line): Line | undefined {
  const others = edit?.[mark === '-' ? 'new' : 'old'] ?? [];
  if (edit?.old.length === edit?.new.length) return others[index];
  const near = others.slice(Math.max(0, index - FARTHEST_PARTNER), index + FARTHEST_PARTNER);
  const scores = near.map((other) => sharedEnds(text.trim(), other.text.trim()));
  return near[scores.indexOf(Math.max(...scores))];
}

function sharedEnds(a: string, b: string): number {
  const most = Math.min(a.length, b.length, LONGEST_COMPARED);
  let [start, end] = [0, 0];
  while (start < most && a[start] === b[start]) start += 1;
  while (start + end < most && a.at(-1 - end) === b.at(-1 - end)) end += 1;
  return start + end;
}
