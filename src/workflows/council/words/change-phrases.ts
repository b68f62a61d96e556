import type { Selection } from '../../../subject/subject.ts';
import { END, endsIn, isOpening, LETTER, pattern, REVIEW_VERB, sentenceOf, type TextRange, THE } from './grammar.ts';

/** What the repository says of a name. */
export interface Names {
  isCommit: (ref: string) => boolean;
  /** Whether a remote is this `owner/name`. */
  isRemote: (project: string) => boolean;
}

/** A selection, or why the words give none although they name a change. */
type Meaning = Selection | { problem: string };

export interface ChangePhrase extends TextRange {
  words: string;
  meaning: Meaning;
  /** `asked`: "review the last commit". `about`: "is the last commit safe?". `mentioned`: "this undoes the last commit". */
  role: 'asked' | 'about' | 'mentioned';
}

type Reader = (parts: string[], names: Names) => Meaning | null;

const REF = `[\`"']?([${LETTER}@](?:[${LETTER}@/~^{}+-]|\\.(?=[${LETTER}]))*)[\`"']?`;
const WORK = '(?:changes?|work|files|edits|diff|code)';
const NUMBERS = ['one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten'];
const LAST = '(?:last|latest|newest|most recent|previous|past)';
const SINCE = '(?:since|against|vs\\.?|versus|(?:compared|relative) (?:to|with))';
const HASH = /^(?=.*\d)[0-9a-f]{7,64}$/i;
// A long request holds pasted text, and each name in it would cost a call of git.
const MOST_MATCHES = 4;

const commit = (ref: string): Selection => ({ kind: 'commit', ref });
const pullRequest: Reader = ([number]) => ({ kind: 'pr', number: Number(number) });
const branch: Reader = ([name = ''], { isCommit }) => (isCommit(name) ? { kind: 'branch', name } : null);
const range: Reader = ([from = '', to = ''], { isCommit }) =>
  isCommit(from) && isCommit(to) ? commit(`${from}..${to}`) : null;

/** Where two overlap, the one that starts first wins, and then the one listed first. */
const PHRASES = (
  [
    [
      `${THE}(?:(?:PR|pull request):? )?https?://[^/\\s]+/([^/\\s]+/[^/\\s]+)/pull/(\\d+)(?:[/#?][\\w/#?=-]+|/)?`,
      ([project = '', number = ''], names) =>
        names.isRemote(project)
          ? pullRequest([number], names)
          : { problem: `No remote of this repository is ${project}.` },
    ],
    [`${THE}(?:PR|pull[\\s-]request)(?: number)?[\\s#-]*(\\d{1,9})(?!\\.\\d)`, pullRequest],
    [`#(\\d{1,9})${END}`, pullRequest],
    [`${THE}(?:MR|merge request)[\\s#!]*\\d+`, () => ({ problem: 'A merge request cannot be fetched.' })],
    [`${THE}(?:${WORK} |everything )?since ${THE}${LAST} commit`, () => ({ kind: 'uncommitted' })],
    [
      `${THE}${LAST} (\\d{1,4}|${NUMBERS.join('|')}) commits?`,
      ([many = '']) => commit(`HEAD~${NUMBERS.indexOf(many.toLowerCase()) + 1 || Number(many)}..HEAD`),
    ],
    [`${THE}${LAST} (?:few |couple (?:of )?)?commits`, () => ({ problem: 'It does not say how many.' })],
    [
      `(?:${THE}(?:${LAST}|HEAD) commit(?! messages?)|this commit${END}|what I (?:just|last) committed)`,
      () => commit('HEAD'),
    ],
    [`${THE}unpushed (?:commits?|${WORK})`, () => commit('@{upstream}..HEAD')],
    [`(?:${THE}staged(?: ${WORK}|${END})|what(?:['’]s| is| I(?:['’]ve| have)?) staged)`, () => ({ kind: 'staged' })],
    [
      `${THE}(?:(?:uncommitted|unstaged)(?: ${WORK}|${END})|working (?:tree|copy)(?: ${WORK})?)`,
      () => ({ kind: 'uncommitted' }),
    ],
    [
      `${THE}(?:(?:commits?|range|diff) )?${REF}(\\.{2,3})(?:${REF})?`,
      // With one end known, the other is a slip that must not pass in silence. "main..." is an ellipsis.
      ([from = '', dots, to = ''], { isCommit }) =>
        (to || dots === '..') && [from, to].some((end) => end && isCommit(end)) ? commit(from + dots + to) : null,
    ],
    [`${THE}(?:(?:${WORK}|commits) )?(?:between|from) ${REF} (?:and|to) ${REF}`, range],
    [
      `${THE}(?:(${WORK}|commits|branch|everything) )?(${SINCE}) ${THE}(?:tag |commit |branch )?${REF}(?: branch| tag)?${END}`,
      ([what, how, ref = ''], { isCommit }) => {
        if (isCommit(ref)) return { kind: 'base', ref };
        return what && /since/i.test(how ?? '') ? { problem: `"${ref}" names no commit here.` } : null;
      },
    ],
    [`${THE}commit ${REF}`, ([ref = ''], { isCommit }) => (HASH.test(ref) || isCommit(ref) ? commit(ref) : null)],
    [
      `\`?([0-9a-f]{7,64}|HEAD(?:[~^]\\d*)+|HEAD${END})\`?`,
      ([ref = ''], { isCommit }) => (isCommit(ref) ? commit(ref) : null),
    ],
    [`${THE}branch ${REF}`, branch],
    [`the ${REF} branch`, branch],
    [
      `(?:this|these|my|our|the current) (?:changes?|branch|diff|PR|pull request)(?! (?:in|of|from) )`,
      () => ({ kind: 'branch' }),
    ],
  ] satisfies [string, Reader][]
).map(([source, read]) => ({ read, form: pattern(`(?<![\\w/.#@-])${source}(?![\\w/-])`, 'g') }));

const ASKS = pattern(
  `\\b(?:${REVIEW_VERB}(?: of)?:?|diff) (?:(?:only|just) )?(?:${THE}(?:${WORK}|commits) (?:in|of|from|on) )?["'\`]?$`,
);
const OPENS = pattern(`(?:(?:only|just) )?(?:${THE}(?:${WORK}|commits) (?:in|of|from|on) )?$`);
const CONCERNS = pattern(
  `(?:\\b(?:is|are|was|does|do|did|about|explain|summari[sz]e|wrong with|(?:focus|thoughts|feedback|opinion) on|(?:think|risks?|security) of)|(?<!ed|\\bas|\\blike|\\bthan) in) $`,
);
const REVIEWS_THIS = pattern(`\\b${REVIEW_VERB} (?:this|it)${END}`);

/** The phrases of a request that name a change, in its order. */
export function findChangePhrases(request: string, names: Names): ChangePhrase[] {
  const matches = PHRASES.flatMap(({ form, read }) =>
    [...request.matchAll(form)].slice(0, MOST_MATCHES).map((match) => ({ match, read })),
  ).sort((a, b) => a.match.index - b.match.index);
  const phrases: ChangePhrase[] = [];
  for (const { match, read } of matches) {
    const [words, ...parts] = match;
    const start = match.index;
    const meaning = start < (phrases.at(-1)?.end ?? 0) ? null : read(parts, names);
    if (!meaning) continue;
    const role = roleAfter(request.slice(0, start), phrases.length > 0);
    // Unless it is asked for, "#2" is an issue or a rank, and "the main branch" a place.
    const isDoubtful = words.startsWith('#') || 'name' in meaning;
    if (!isDoubtful || role === 'asked' || words === request.trim())
      phrases.push({ words, meaning, role, start, end: start + words.length });
  }
  return phrases;
}

function roleAfter(before: string, followsAnother: boolean): ChangePhrase['role'] {
  if (endsIn(before, ASKS)) return 'asked';
  if (followsAnother || REVIEWS_THIS.test(before)) return 'mentioned';
  if (isOpening(before.replace(OPENS, ''))) return 'about';
  return sentenceOf(before) === before && endsIn(before, CONCERNS) ? 'about' : 'mentioned';
}
