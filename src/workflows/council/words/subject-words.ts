import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { CouncilError } from '../../../common/errors.ts';
import { EXCEPT } from '../../../common/globs.ts';
import { oneLine } from '../../../common/text.ts';
import type { Folders } from '../../../config/folders.ts';
import { projectAt } from '../../../git/pull-request.ts';
import { remoteBranchQuery } from '../../../git/revisions.ts';
import { tryGitSync } from '../../../git/run.ts';
import { isDocumentName } from '../../../subject/named-files.ts';
import type { Selection } from '../../../subject/subject.ts';
import { isChange } from '../../../subject/target.ts';
import { type ChangePhrase, findChangePhrases, type Names } from './change-phrases.ts';
import { findPathPhrase, type PathPhrase } from './path-phrase.ts';

/** What a request's words and the flags make the subject. */
export interface SubjectChoice {
  /** Null leaves it to the preset. */
  selection: Selection | null;
  /** The words that chose it, if any did. */
  words: string | null;
  /** It speaks of "this change", which a preset that is not for code would leave out. */
  namesOwnChange: boolean;
  /** The request without the words that chose. */
  rest: string;
  /** What the words were taken to mean, and which were passed over. */
  notes: string[];
  /** The words ask for a change that cannot be taken. */
  refusal: CouncilError | null;
}

/** Further on, a request holds pasted text and no order. */
const LONGEST_ORDER = 1000;
const HOW_TO_NAME = 'Name the change with --commit, --base or --pr, or in words such as "the last 3 commits".';

/** Flags win over words: the change and its paths each come from the words only where no flag gives them. */
export function chooseSubject(request: string, flagged: Selection | null, folders: Folders): SubjectChoice {
  if (request === '')
    return { selection: flagged, words: null, namesOwnChange: false, rest: '', notes: [], refusal: null };
  const order = request.slice(0, LONGEST_ORDER);
  const phrases = findChangePhrases(order, namesIn(folders));
  const named = phrases.find(({ role }) => role === 'asked') ?? phrases.find(({ role }) => role === 'about');
  const isFree = flagged === null || flagged.isDefault === true;
  const taken = isFree && named && !isOwnChange(named) ? named : null;
  const source =
    taken && 'kind' in taken.meaning ? { ...taken.meaning, ...(flagged && { only: flagged.only }) } : flagged;

  // "The last commit, only lib/" narrows as "review, only lib/" does.
  const shortened = named ? `${order.slice(0, named.start)}review${order.slice(named.end)}` : order;
  const part = findPathPhrase(shortened, folders);
  const narrowing = part && !source?.only && narrows(part, source, named !== undefined) ? part : null;
  const selection: Selection | null = narrowing ? { ...(source ?? { kind: 'branch' }), only: narrowing.paths } : source;

  const words = [taken?.words, narrowing?.words].filter(Boolean).join(', ') || null;
  const passedOver = phrases.filter((one) => one !== taken && !isOwnChange(one) && !isSame(one, selection));
  const rest = narrowing ? `${shortened.slice(0, narrowing.start)} ${shortened.slice(narrowing.end)}` : shortened;
  return {
    selection,
    words,
    namesOwnChange: named !== undefined && isOwnChange(named) && folders.repository !== null,
    rest: words ? rest + request.slice(LONGEST_ORDER) : request,
    notes: [
      ...(taken && 'kind' in taken.meaning ? [`Took ${quote(taken)} to mean ${flagOf(taken.meaning)}.`] : []),
      ...(narrowing ? [`Took ${quote(narrowing)} to mean ${pathFlags(narrowing.paths)}.`] : []),
      ...passedOver.flatMap((one) => noteUnused(one, isFree, one === named)),
      ...(part && !narrowing && flagged && flagged.kind !== 'files' ? [flagsWin(part)] : []),
    ],
    refusal:
      taken && 'problem' in taken.meaning
        ? new CouncilError(`${quote(taken)} cannot be reviewed. ${oneLine(taken.meaning.problem)}`, HOW_TO_NAME)
        : null,
  };
}

/** "Only docs/plan.md" asks for that document, unless a change is the subject already. */
function narrows({ paths }: PathPhrase, source: Selection | null, namesChange: boolean): boolean {
  if (source) return isChange(source) || (source.kind === 'patch' && source.path !== '-');
  return namesChange || paths.some((path) => path.startsWith(EXCEPT) || !isDocumentName(path));
}

function isOwnChange({ meaning }: ChangePhrase): boolean {
  return 'kind' in meaning && meaning.kind === 'branch' && meaning.name === undefined;
}

function isSame({ meaning }: ChangePhrase, selection: Selection | null): boolean {
  return 'kind' in meaning && selection !== null && flagOf(meaning) === flagOf(selection);
}

function noteUnused(phrase: ChangePhrase, isFree: boolean, isNamed: boolean): string[] {
  if (!isFree) return isNamed ? [flagsWin(phrase)] : [];
  if ('problem' in phrase.meaning) return [];
  const order = quote({ words: `review ${phrase.words}` });
  return [`The request mentions ${quote(phrase)}, which is not the subject. To have that reviewed, ask ${order}.`];
}

function flagsWin(phrase: { words: string }): string {
  return `The subject was given already, so ${quote(phrase)} does not change it.`;
}

function flagOf(selection: Selection): string {
  if ('ref' in selection) return `--${selection.kind} ${oneLine(selection.ref)}`;
  if (selection.kind === 'branch') return `the commits of the branch ${oneLine(selection.name ?? '')}`;
  return selection.kind === 'pr' ? `--pr ${selection.number}` : `--${selection.kind}`;
}

function pathFlags(paths: string[]): string {
  return paths.map((path) => `--path ${oneLine(path)}`).join(' ');
}

function quote({ words }: { words: string }): string {
  return `"${oneLine(words, 120)}"`;
}

// The room shows the route at each key, so this cannot wait. Git is asked only about words in the place of a name.
function namesIn({ cwd, repository }: Folders): Names {
  const ask = (...args: string[]): string | null =>
    repository && (tryGitSync(repository.root, args, {})?.toString() ?? null);
  const isRevision = (ref: string): boolean =>
    ask('rev-parse', '-q', '--verify', '--end-of-options', `${ref}^{commit}`) !== null;
  return {
    isCommit(ref) {
      const query = remoteBranchQuery(ref);
      return isRevision(ref) || Boolean(query && ask(...query));
    },
    isTag: (name) => isRevision(`refs/tags/${name}`),
    isPath: (name) => !repository || name.endsWith('/') || existsSync(resolve(cwd, name)),
    isRemote: (project) =>
      (ask('remote', '-v') ?? '').split(/\s/).some((address) => projectAt(address) === project.toLowerCase()),
  };
}
