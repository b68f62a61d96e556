import { digest } from '../common/hash.ts';
import { citedLines } from './code.ts';
import type { Finding } from './finding.ts';
import { cosine, vectorOf, wordsOf } from './words.ts';

const MAX_WORDS = 30;
const SAME_TITLE = 0.6;
const SAME_ISSUE = 0.3;
/** Filed under another dimension, it takes more to be the same issue. */
const ACROSS_DIMENSIONS = 0.15;

/**
 * What a finding says, as short hashes of its title's words, a slash, and those of its detail: enough to know it
 * reworded, too little to reveal a secret. The code's own words are left out, as every issue on the line has them.
 */
export function describeIssue({ title, detail, evidence }: Pick<Finding, 'title' | 'detail' | 'evidence'>): string {
  const code = new Set(citedLines(evidence).flatMap(({ text }) => wordsOf(text)));
  const hashed = (text: string): string =>
    [...new Set(wordsOf(text))]
      .filter((word) => !code.has(word))
      .slice(0, MAX_WORDS)
      .map((word) => digest(word).slice(0, 4))
      .join(' ');
  return `${hashed(title)} / ${hashed(detail)}`.trim();
}

export function isSameIssue(a: string, b: string, sameDimension: boolean): boolean {
  const [first, second] = [partsOf(a), partsOf(b)];
  const margin = sameDimension ? 0 : ACROSS_DIMENSIONS;
  return (
    cosine(vectorOf(first.title), vectorOf(second.title)) >= SAME_TITLE + margin ||
    cosine(vectorOf(first.all), vectorOf(second.all)) >= SAME_ISSUE + margin
  );
}

function partsOf(issue: string): { title: string[]; all: string[] } {
  const [title = [], detail = []] = issue.split('/').map((part) => part.match(/\w+/g) ?? []);
  return { title, all: [...title, ...title, ...detail] };
}
