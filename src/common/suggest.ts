import { distance } from 'fastest-levenshtein';

/** The candidate that `word` is most likely a slip for, or null when none is near. */
export function closest(word: string, candidates: readonly string[]): string | null {
  const typed = word.toLowerCase();
  const [best] = candidates
    .map((candidate) => ({ candidate, slips: countSlips(typed, candidate.toLowerCase()) }))
    .sort((a, b) => a.slips - b.slips);
  return best && best.slips <= Math.max(1, Math.floor(typed.length / 3)) ? best.candidate : null;
}

/** A remedy for a name that is not one of `candidates`. */
export function suggest(word: string, candidates: readonly string[]): string {
  const near = closest(word, candidates);
  return near ? `Did you mean "${near}"?` : `Use one of: ${candidates.join(', ')}.`;
}

/** Edit distance, with two swapped letters as one slip. */
function countSlips(typed: string, wanted: string): number {
  const edits = distance(typed, wanted);
  const sorted = (text: string): string => text.split('').sort().join('');
  return edits === 2 && sorted(typed) === sorted(wanted) ? 1 : edits;
}
