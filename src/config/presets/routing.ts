import { CouncilError } from '../../common/errors.ts';
import { suggest } from '../../common/suggest.ts';
import { oneLine } from '../../common/text.ts';
import type { Route } from './preset.ts';
import type { PresetIndex } from './read.ts';

export interface RouteQuestion {
  request: string;
  presets: PresetIndex;
  /** The user's own choice. */
  chosen: string | null;
  /** Why the subject is code, such as "--staged" or "--mode ci". */
  change: string | null;
}

const CHANGE_WORDS = [
  'PR',
  'pull request',
  'merge request',
  'diff',
  'commit',
  'branch',
  'this change',
  'these changes',
  'my changes',
];
// "Review src/market.ts" is not about the market.
const SOURCE_FILE = /\.([cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|c|cc|cpp|h|cs|php|sh|sql)\W?$/i;
// These scripts put no spaces between words, so each character counts as one.
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;

export function routeRequest({ request, presets, chosen, change }: RouteQuestion): Route {
  if (chosen !== null) return { preset: checkName(chosen, presets.names), because: '--preset' };
  if (change !== null) return { preset: 'code-review', because: change };

  const words = splitWords(
    request
      .split(/\s+/)
      .filter((word) => !SOURCE_FILE.test(word))
      .join(' '),
  );
  const naming = findWords(words, CHANGE_WORDS);
  if (naming.length > 0) return routeBy('code-review', naming);

  const [best] = presets
    .all()
    .map(({ name, keywords, documents }) => ({
      name,
      found: findWords(words, [...keywords, ...documents]),
      namesDocument: Number(findWords(words, documents).length > 0),
    }))
    .sort((a, b) => b.found.length - a.found.length || b.namesDocument - a.namesDocument);
  if (best && best.found.length > 0) return routeBy(best.name, best.found);

  for (const { name, generic_keywords } of presets.all()) {
    const found = findWords(words, generic_keywords);
    if (found.length > 0) return routeBy(name, found);
  }
  return { preset: 'default', because: 'lack of a keyword' };
}

export function checkName(chosen: string, names: readonly string[]): string {
  const name = chosen.trim().toLowerCase();
  if (names.includes(name)) return name;
  throw new CouncilError(`There is no preset "${oneLine(chosen, 60)}".`, suggest(name, names));
}

function routeBy(preset: string, found: readonly string[]): Route {
  return {
    preset,
    because: `the word${found.join(' ').includes(' ') ? 's' : ''} ${found.map((word) => `"${word}"`).join(', ')}`,
  };
}

/** The keywords that the request holds, in its order. Each place in the request counts once. */
function findWords(words: readonly string[], keywords: readonly string[]): string[] {
  const phrases = keywords.map((keyword) => ({ keyword, parts: splitWords(keyword) }));
  const found = words.flatMap((_word, start) => {
    const standsHere = (parts: string[]): boolean =>
      parts.length > 0 && parts.every((part, index) => isFormOf(words[start + index], part));
    return phrases.find(({ parts }) => standsHere(parts))?.keyword ?? [];
  });
  return [...new Set(found)];
}

function isFormOf(word: string | undefined, keyword: string): boolean {
  const plural = /(s|x|z|ch|sh)$/.test(keyword) ? `${keyword}es` : `${keyword.replace(/([^aeiou])y$/, '$1ie')}s`;
  return word === keyword || word === plural;
}

function splitWords(text: string): string[] {
  return (
    text
      .normalize('NFKC')
      .toLowerCase()
      .replace(UNSPACED, ' $& ')
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  );
}
