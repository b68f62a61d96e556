import type { Evidence } from '../finding.ts';
import type { Match, Passage, PassageRow } from './passage.ts';
import { squash } from './quote.ts';

/** The share of words and signs that an edited line has in common with what it was. */
const LIKENESS = 0.7;
/** An edit may wrap the cited lines, or put others between them. */
const SPREAD = 8;

/** The lines that are most like the ones which were cited, where an edit has left those recognisable. */
export function findEdited(passages: readonly Passage[], earlier: Evidence): Match[] {
  const was = earlier.excerpt.flatMap(({ cited, mark, text }) => (cited && mark !== '-' ? tokensOf(text) : []));
  const known = new Set(was);
  // A line that stood beside it is not what became of it, however alike the two are.
  const neighbours = new Set(earlier.excerpt.flatMap(({ cited, text }) => (cited ? [] : squash(text))));
  const span = (earlier.endLine ?? 0) - (earlier.line ?? 0) + 1 + SPREAD;
  const familiar = ({ mark, text, inHunk }: PassageRow): string[] => {
    const tokens = inHunk && mark !== '-' && !neighbours.has(squash(text)) ? tokensOf(text) : [];
    const words = tokens.filter(isWord);
    return words.filter((word) => known.has(word)).length * 2 >= words.length ? tokens : [];
  };
  let best = { likeness: LIKENESS, matches: [] as Match[] };
  for (const passage of passages) {
    const rows = passage.rows.map(familiar);
    for (const [start, first] of rows.entries()) {
      if (first.length === 0) continue;
      const cited: number[] = [];
      for (const [step, tokens] of rows.slice(start, start + span).entries()) {
        if (tokens.length === 0) continue;
        cited.push(start + step);
        const now = cited.flatMap((index) => rows[index] ?? []);
        if (now.length > was.length * 2) break;
        const likeness = likenessOf(was, now);
        const isEdit = passage.rows.slice(start, start + step + 1).some(({ mark }) => mark === '+');
        if (!isEdit || likeness < best.likeness || swapsSigns(was, now)) continue;
        if (likeness > best.likeness) best = { likeness, matches: [] };
        best.matches.push({ passage, cited: [...cited] });
      }
    }
  }
  return best.matches;
}

/** Without what a formatter changes: quotation marks, commas, semicolons, and the way to join strings. */
function tokensOf(line: string): string[] {
  return line.replace(/\$\{([^{}]*)\}/g, '+$1').match(/\w+|[^\s'"`,;]/gu) ?? [];
}

function isWord(token: string): boolean {
  return /[\p{L}\p{N}_]/u.test(token);
}

/** One operator or bracket in place of another is new logic, however many of the words remain. */
function swapsSigns(one: readonly string[], other: readonly string[]): boolean {
  const hasOwnSign = (own: readonly string[], rest: readonly string[]): boolean =>
    own.some((token) => !isWord(token) && !rest.includes(token));
  return hasOwnSign(one, other) && hasOwnSign(other, one);
}

/** Dice's coefficient. */
function likenessOf(one: readonly string[], other: readonly string[]): number {
  const left = new Map<string, number>();
  for (const token of one) left.set(token, (left.get(token) ?? 0) + 1);
  const shared = other.filter((token) => {
    const amount = left.get(token) ?? 0;
    left.set(token, amount - 1);
    return amount > 0;
  });
  return (2 * shared.length) / (one.length + other.length);
}
