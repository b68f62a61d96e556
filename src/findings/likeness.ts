import { citedLines, linesApart } from './code.ts';
import { squash } from './evidence/quote.ts';
import { isVerified, type Source } from './finding.ts';
import { cosine, rarityAmong, vectorOf, wordsOf } from './words.ts';

/** Sources this alike, on average, are one finding. */
export const SAME_FINDING = 0.22;

const SAME_LINES_BONUS = 0.08;
const FAR_APART_PENALTY = 0.12;
export const FAR_APART_LINES = 15;
/** How alike two texts about the same lines must be once the words of those lines are left out. */
const BEYOND_THE_CODE = 0.15;

/** Measures how alike two of these sources are. Minus infinity keeps them apart whatever else their groups share. */
export function likenessAmong(sources: readonly Source[]): (a: Source, b: Source) => number {
  const words = new Map(sources.map((source) => [source, wordsOfIssue(source)]));
  const rarity = rarityAmong([...words.values()]);
  const vectors = new Map([...words].map(([source, list]) => [source, vectorOf(list, rarity)]));

  // Any two findings on a line name its identifiers, which is location again and no sign of one issue.
  function beyondTheCode(a: Source, b: Source): number {
    const code = new Set([a, b].flatMap(({ evidence }) => citedLines(evidence).flatMap(({ text }) => wordsOf(text))));
    const rest = (source: Source): string[] => words.get(source)?.filter((word) => !code.has(word)) ?? [];
    return cosine(vectorOf(rest(a)), vectorOf(rest(b)));
  }

  return (a, b) => {
    const apart = linesApart(a.evidence, b.evidence);
    const placed = apart !== null && isVerified(a.evidence) && isVerified(b.evidence);
    const sameText = a.title === b.title && a.detail === b.detail;
    if (a.seat === b.seat && !a.carried && !b.carried) {
      const repeats = sameText && squash(a.evidence.quote ?? '') === squash(b.evidence.quote ?? '');
      return repeats && !(placed && apart > 0) ? 1 : Number.NEGATIVE_INFINITY;
    }
    const text = sameText ? 1 : cosine(vectors.get(a) ?? new Map(), vectors.get(b) ?? new Map());
    if (!placed || text < SAME_FINDING - SAME_LINES_BONUS) return text;
    if (apart > FAR_APART_LINES) return text - FAR_APART_PENALTY;
    if (apart > 0) return text;
    return a.title === b.title || beyondTheCode(a, b) >= BEYOND_THE_CODE ? text + SAME_LINES_BONUS : 0;
  };
}

/** The title names the issue, so it counts twice. */
function wordsOfIssue({ title, detail }: Source): string[] {
  const named = wordsOf(title);
  return [...named, ...named, ...wordsOf(detail)];
}
