import { resolve } from 'node:path';
import { EXCEPT } from '../../../common/globs.ts';
import { insideOf, isFile, isFolder } from '../../../common/paths.ts';
import type { Folders } from '../../../config/folders.ts';
import { END, endsIn, isOpening, pattern, REVIEW_VERB, sentenceOf, type TextRange, THE } from './grammar.ts';

/** Words that narrow a change, such as "only lib/ and test/" or "except docs/". */
export interface PathPhrase extends TextRange {
  words: string;
  paths: string[];
}

const PATH = pattern('"([^"\\n]+)"|`([^`\\n]+)`|\'([^\'\\n]+)\'|([^\\s,;"`()]*[^\\s,;"`().:!?])', 'y');
const FOLDER_WORD = pattern(' (?:folder|director(?:y|ies)|dir)s?\\b', 'y');
const AND = pattern('(?:,? (?:and|or|&) |,\\s*)(?:the )?', 'y');
const ONLY_AFTER = pattern(` only${END}`, 'y');
const AT_END = pattern(END, 'y');
const WITHIN = `(?:${THE}(?:changes?|files|code|diff) )?(?:in|under|within|inside|to) `;
const LEADS = pattern(
  `(?:\\b(?:(?<only>only|just|(?:limit|restrict)(?:ed)?(?: it| this)?(?= to ))(?: ${REVIEW_VERB})?|${REVIEW_VERB}(?! (?:only|just) )) |^\\s*(?!only |just ))(?<within>${WITHIN})?(?:the )?(?:(?<folder>folder|directory) )?`,
  'g',
);
const LAST_VERB = pattern(`\\b${REVIEW_VERB} $`);
const BEFORE_ONLY = pattern(`(?:[,:(]|\\bbut|\\b${REVIEW_VERB}(?: this| it)?)\\s*$`);
const EXCEPTS = pattern(
  `\\b(?:except(?: for)?|but not|apart from|other than|(?:exclud|ignor)(?:e|ing)|skip(?:ping)?|leav(?:e|ing) out) (?:${WITHIN})?(?:the )?`,
  'g',
);
const THE_WHOLE = pattern(`\\b(?:${REVIEW_VERB}|everything|all|of|the|this|it|files|changes?|code|but|and)\\b`, 'g');
const ORDER_AND_COMMA = pattern(`^\\s*(?:please )?${REVIEW_VERB}\\b.*[,(] ?(?:but |and )?$`);

/** The words that narrow the change: to some paths, by leaving some out, or both. */
export function findPathPhrase(request: string, folders: Folders): PathPhrase | null {
  const only = findOnly(request, folders);
  const except = findExcept(request, only?.end ?? 0, folders);
  if (!only || !except) return only ?? except;
  const words = `${only.words}, ${except.words}`;
  return { words, paths: [...only.paths, ...except.paths], start: only.start, end: except.end };
}

function findExcept(request: string, from: number, folders: Folders): PathPhrase | null {
  for (const lead of request.slice(from).matchAll(EXCEPTS)) {
    const start = from + lead.index;
    const before = sentenceOf(request.slice(from, start));
    // "Review the change to ignore dist/" says what the change does.
    if (!isOpening(before.replace(THE_WHOLE, '')) && !ORDER_AND_COMMA.test(before)) continue;
    const list = readPaths(request, start + lead[0].length, folders);
    const end = list.at(-1)?.end;
    if (end !== undefined && matchAt(AT_END, request, end))
      return { words: request.slice(start, end), paths: list.map(({ path }) => EXCEPT + path), start, end };
  }
  return null;
}

/** A path counts by its form, or because it exists. */
function findOnly(request: string, folders: Folders): PathPhrase | null {
  for (const lead of request.matchAll(LEADS)) {
    const before = request.slice(0, lead.index);
    const { only, within, folder } = lead.groups ?? {};
    // Without "only", a later "check docs/" adds to the request and takes nothing from it.
    const isOrder = only
      ? isOpening(sentenceOf(before)) || endsIn(before, BEFORE_ONLY)
      : isOpening(before.replace(LAST_VERB, ''));
    const list = isOrder ? readPaths(request, lead.index + lead[0].length, folders) : [];
    const last = list.at(-1);
    if (!last) continue;
    const onlyAfter = matchAt(ONLY_AFTER, request, last.end);
    const isExclusive = Boolean(only || onlyAfter);
    // "Review src/a.ts" may mean the whole file, and "review tests" no folder at all.
    const isMeant = list.some(({ form }) => form === 'folder' || within || folder);
    // "lib/ is slow. Why?" asks for no review.
    const isAsked = lead[0].trim() !== '' || matchAt(/[\s.!]*$/y, request, last.end) !== null;
    if (!isExclusive && !(isMeant && isAsked)) continue;
    const end = last.end + (onlyAfter?.[0].length ?? 0);
    const words = request.slice(only ? lead.index : list[0]?.start, end);
    return { words, paths: list.map(({ path }) => path), start: lead.index, end };
  }
  return null;
}

interface Listed extends TextRange {
  path: string;
  /** A `word` is a folder's name with nothing to mark it as one. A glob counts as a folder. */
  form: 'folder' | 'file' | 'word';
}

function readPaths(request: string, start: number, folders: Folders): Listed[] {
  const match = matchAt(PATH, request, start);
  const path = match?.slice(1).find(Boolean);
  if (!match || !path) return [];
  const folderWord = matchAt(FOLDER_WORD, request, start + match[0].length)?.[0] ?? '';
  const end = start + match[0].length + folderWord.length;
  const form = formOf(path, folders);
  if (!form || (form === 'word' && !folderWord && !matchAt(AT_END, request, end))) return [];
  const and = matchAt(AND, request, end);
  const others = and ? readPaths(request, end + and[0].length, folders) : [];
  return [{ path, form: folderWord ? 'folder' : form, start, end }, ...others];
}

function formOf(path: string, { cwd, repository }: Folders): Listed['form'] | null {
  const file = resolve(cwd, path);
  if (!repository || path.includes('://') || !insideOf(repository.root, file)) return null;
  if (path.endsWith('/') || /\*[./]|\/\*/.test(path)) return 'folder';
  if (isFolder(file)) return path.includes('/') ? 'folder' : 'word';
  // The change may have deleted it.
  return (isFile(file) && /[./]/.test(path)) || /\/.*\.[a-z]\w*$/i.test(path) ? 'file' : null;
}

function matchAt(sticky: RegExp, text: string, index: number): RegExpExecArray | null {
  sticky.lastIndex = index;
  return sticky.exec(text);
}
