import type { Selection } from '../../../subject/subject.ts';
import { END, endsIn, isOpening, LETTER, pattern, REVIEW_VERB, sentenceOf, type TextRange, THE } from './grammar.ts';

/** What the repository says of a name. */
export interface Names {
  isCommit: (ref: string) => boolean;
  isTag: (name: string) => boolean;
  isPath: (name: string) => boolean;
  /** Whether a remote is this `owner/name`. */
  isRemote: (project: string) => boolean;
}

/** A selection, or why the words give none although they name a change. */
type Meaning = Selection | { problem: string; isGuess?: true };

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
const ASKED = `(?<=\\b${REVIEW_VERB} )`;
const NOT_YET = `(?:what|${THE}(?:${WORK}|commits)(?: that)?) I have(?:n['’]t| not)(?: yet)?`;
const SINCE = '(?:since|against|vs\\.?|versus|(?:compared|relative) (?:to|with))';
const HASH = /^(?=.*\d)[0-9a-f]{7,64}$/i;
/** Too much like a ref to be a plain word: "v1.2", "feat/login", "develop". */
const LIKE_A_REF =
  /^(?:v\d+\.\d|(?:origin|upstream|feat(?:ure)?|(?:bug|hot)?fix|release)\/.|(?:main|master|develop|trunk)$)/;
const UNCOUNTED = `(?:first|second|third|\\d+(?:st|nd|rd|th)|initial|oldest|older|earlier|penultimate|(?:second|next)[\\s-](?:to[\\s-])?last|(?:today|yesterday|(?:this|last) week)['’]?s)`;
/** Words before "branch" that need not be its name: the user's own branch, or one of an `if`. */
const DESCRIBES_BRANCH =
  '(?:current|whole|entire|full|same|new|local|working|checked-out|feature|topic|PR|git|if|else|error|default)';
const ADDRESS = 'https?://[^/\\s]+/([^/\\s]+/[^/\\s]+)';
// A long request holds pasted text, and each name in it would cost a call of git.
const MOST_MATCHES = 4;

const commit = (ref: string): Selection => ({ kind: 'commit', ref });
const pullRequest: Reader = ([number]) => ({ kind: 'pr', number: Number(number) });
const problem = (why: string) => (): Meaning => ({ problem: why });
const noCommit = (ref: string): { problem: string } => ({ problem: `"${ref}" names no commit here.` });
/** A name that is surely meant as a ref must not pass in silence. */
const unknown = (ref: string): Meaning | null =>
  HASH.test(ref) || LIKE_A_REF.test(ref) ? { ...noCommit(ref), isGuess: true } : null;
const branch: Reader = ([name = ''], { isCommit }) => (isCommit(name) ? { kind: 'branch', name } : unknown(name));
const askedBranch: Reader = ([name = ''], { isCommit }) => (isCommit(name) ? { kind: 'branch', name } : noCommit(name));
const range: Reader = ([from = '', to = ''], { isCommit }) =>
  isCommit(from) && isCommit(to) ? commit(`${from}..${to}`) : null;
const bareName: Reader = ([name = ''], names) => {
  if (!/[/\d-]/.test(name) || /\.[a-z]{2,}$/i.test(name) || names.isPath(name)) return null;
  return names.isTag(name) ? { problem: 'A tag does not say where the change begins.' } : branch([name], names);
};
/** For a phrase that begins with a project, as an address does. */
const inProject =
  (read: Reader): Reader =>
  ([project = '', ...parts], names) =>
    names.isRemote(project) ? read(parts, names) : { problem: `No remote of this repository is ${project}.` };

const numberOf = (word: string): number => NUMBERS.indexOf(word.toLowerCase()) + 1 || Number(word);
const lastOn: Reader = ([many, tip = ''], { isCommit }) =>
  isCommit(tip) ? commit(many ? `${tip}~${numberOf(many)}..${tip}` : tip) : unknown(tip);

/** Where two overlap, the one that starts first wins, and then the one listed first. */
const PHRASES = (
  [
    [`${THE}(?:(?:PR|pull request):? )?${ADDRESS}/pull/(\\d+)(?:[/#?][\\w/#?=-]+|/)?`, inProject(pullRequest)],
    [
      `${THE}(?:commit )?${ADDRESS}/(?:commit|compare)/([\\w/-]+(?:\\.+[\\w/-]+)*)`,
      inProject(([ref = '']) => commit(ref)),
    ],
    [`${ASKED}${THE}(?:PR )?([\\w.-]+/[\\w.-]+)#(\\d{1,9})`, inProject(pullRequest)],
    [`${THE}(?:PR|pull[\\s-]request|pull(?= #?\\d+${END}))(?: number)?[\\s#/-]*(\\d{1,9})(?!\\.\\d)`, pullRequest],
    [
      `${ASKED}${THE}(?:(?:PRs|pull requests) #?\\d+|${LAST} (?:PR|pull request)${END})`,
      problem('Name one pull request by its number.'),
    ],
    [`#(\\d{1,9})${END}`, pullRequest],
    [`${THE}(?:(?:MR|merge request)[\\s#!]*|!)\\d+`, problem('A merge request cannot be fetched.')],
    [`${THE}(?:${WORK} |everything )?since ${THE}${LAST} commit`, () => ({ kind: 'uncommitted' })],
    [
      `${THE}${LAST} (?:(\\d{1,4}|${NUMBERS.join('|')}) commits?|commit) (?:on|of|from) ${THE}(?:branch )?${REF}(?: branch)?`,
      lastOn,
    ],
    [`${THE}${LAST} (\\d{1,4}|${NUMBERS.join('|')}) commits?`, ([many = '']) => commit(`HEAD~${numberOf(many)}..HEAD`)],
    [`${THE}${LAST} (?:few |couple (?:of )?)?commits`, problem('It does not say how many.')],
    [
      `${ASKED}(?:${THE}(?:${UNCOUNTED} (?:\\w+ )?commits?${END}|commit before (?:the )?last)|the stash${END})`,
      problem('It does not say which commits.'),
    ],
    [
      `(?:${THE}(?:${LAST}|HEAD) commit(?! messages?)|this commit${END}|what I (?:just|last) committed)`,
      () => commit('HEAD'),
    ],
    [
      `(?:${THE}unpushed (?:commits?|${WORK})|${NOT_YET} pushed)`,
      (_, { isCommit }) =>
        isCommit('@{upstream}') ? commit('@{upstream}..HEAD') : { problem: 'This branch has no upstream.' },
    ],
    [
      `(?:${THE}(?:--)?staged(?: ${WORK}|${END})|what(?:['’]s| is| I(?:['’]ve| have)?) staged)`,
      () => ({ kind: 'staged' }),
    ],
    [
      `${THE}(?:(?:--)?(?:uncommitted|unstaged)(?: ${WORK}|${END})|${NOT_YET} committed|working (?:tree|copy)(?: ${WORK})?)`,
      () => ({ kind: 'uncommitted' }),
    ],
    [
      `${THE}(?:(?:commits?|range|diff) )?${REF}(\\.{2,3})(?:${REF})?`,
      // With one end known, the other is a slip that must not pass in silence. "main..." is an ellipsis.
      ([from = '', dots, to = ''], { isCommit }) =>
        (to || dots === '..') && [from, to].some((end) => end && isCommit(end)) ? commit(from + dots + to) : null,
    ],
    [`${THE}(?:(?:${WORK}|commits) )?(?:between|from) ${REF} (?:and|to) ${REF}`, range],
    [`${ASKED}${REF} (?:to|through) ${REF}`, range],
    [
      `${THE}(?:(${WORK}|commits|branch|everything) )?(${SINCE}) ${THE}(?:tag |commit |branch )?${REF}(?: branch| tag)?${END}`,
      ([what, how, ref = ''], { isCommit }) => {
        if (isCommit(ref)) return { kind: 'base', ref };
        return what && /since/i.test(how ?? '') ? noCommit(ref) : unknown(ref);
      },
    ],
    [`${THE}commit ${REF}`, ([ref = ''], { isCommit }) => (HASH.test(ref) || isCommit(ref) ? commit(ref) : null)],
    [
      `\`?([0-9a-f]{7,64}|HEAD(?:[~^]\\d*)+|(?:HEAD|stash)@\\{\\d+\\}|HEAD${END})\`?`,
      ([ref = ''], { isCommit }) => (isCommit(ref) ? commit(ref) : null),
    ],
    [`${ASKED}branch(?!${END}) ${REF}${END}`, askedBranch],
    [`${ASKED}the (?!${DESCRIBES_BRANCH} )${REF} branch${END}`, askedBranch],
    [`${THE}branch ${REF}`, branch],
    [`the ${REF} branch`, branch],
    [`${ASKED}(?:(?:the )?tag )?${REF}${END}`, bareName],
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
    // Unless it is asked for, "#2" is an issue or a rank, "the main branch" a place, and "since v2.0" anyone's version.
    const isDoubtful = words.startsWith('#') || 'name' in meaning || 'isGuess' in meaning;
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
