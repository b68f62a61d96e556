import { digest } from '../common/hash.ts';
import { isSlight, squash } from './evidence/quote.ts';
import type { Evidence, ExcerptLine } from './finding.ts';

/** The quoted lines that say something. */
export function citedLines({ excerpt }: Pick<Evidence, 'excerpt'>): ExcerptLine[] {
  const cited = excerpt.filter((line) => line.cited);
  const telling = cited.filter(({ text }) => !isSlight(text));
  return telling.length > 0 ? telling : cited;
}

/** Names a line wherever it stands and however it is indented, without revealing it. */
export function lineDigest({ mark, text }: { mark: string; text: string }): string {
  return digest([mark === '-', squash(text)]).slice(0, 12);
}

/** The lines between two citations in one file: 0 when they overlap, null when either has no place. */
export function linesApart(a: Evidence, b: Evidence): number | null {
  if (a.line === null || b.line === null || a.path !== b.path) return null;
  return Math.max(a.line - (b.endLine ?? b.line), b.line - (a.endLine ?? a.line), 0);
}
