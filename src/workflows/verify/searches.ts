import * as z from 'zod';
import { oneLine } from '../../common/text.ts';
import type { Subject, Workspace } from '../../subject/subject.ts';

export const SEARCH = z.object({
  claim: z.string(),
  pattern: z.string(),
  path: z.string().nullable(),
  result: z.enum(['found', 'not_found']),
});

/** A reviewer's word that a text does or does not stand under a path, and what that shows. */
export type Search = z.output<typeof SEARCH>;

export interface RerunSearch extends Search {
  /** Why it does not hold, or null. */
  problem: string | null;
}

export const MOST_SEARCHES = 12;
const SHORTEST_PATTERN = 3;
const LONGEST_PATTERN = 200;
const MOST_CHARACTERS = 200_000_000;

interface SearchedFiles {
  paths: string[];
  read(path: string): string;
}

/** A pattern is a literal and a path picks from a list, so that nothing a model writes is run or leads outside. */
export function rerunSearches(
  searches: readonly Search[],
  subject: Subject,
  workspace: Pick<Workspace, 'read' | 'paths'> | null,
): RerunSearch[] {
  const texts = textsOf(subject, workspace);
  return searches.slice(0, MOST_SEARCHES).map((search) => ({ ...search, problem: problemOf(search, texts) }));
}

/** `"verify(" in src/auth.ts`. */
export function describeSearch({ pattern, path }: Search): string {
  return `"${oneLine(pattern, 60)}" in ${oneLine(path ?? 'the project', 60)}`;
}

function problemOf({ claim, pattern, path, result }: Search, texts: SearchedFiles): string | null {
  if (claim.trim() === '') return 'it backs no claim';
  if (pattern.trim().length < SHORTEST_PATTERN || pattern.length > LONGEST_PATTERN || pattern.includes('\n')) {
    return `a pattern is one line of ${SHORTEST_PATTERN} to ${LONGEST_PATTERN} characters`;
  }
  const scope = texts.paths.filter(isUnder(path));
  if (scope.length === 0) return 'there is no such file or folder';
  let searched = 0;
  for (const file of scope) {
    const text = texts.read(file);
    if (text.includes(pattern)) return result === 'found' ? null : `it does stand in ${oneLine(file, 80)}`;
    searched += text.length;
    if (searched > MOST_CHARACTERS) return 'that is too much to search, so name a smaller folder';
  }
  return result === 'found' ? 'it is not there' : null;
}

function isUnder(path: string | null): (file: string) => boolean {
  const parts = (path ?? '')
    .trim()
    .split(/[\\/]/)
    .filter((part) => part !== '' && part !== '.');
  const wanted = parts.join('/');
  return (file) => wanted === '' || file === wanted || file === path || file.startsWith(`${wanted}/`);
}

/** The workspace is the tree as reviewed. Only a patch lies beside it, unapplied, so there its new lines stand in. */
function textsOf({ kind, files }: Subject, workspace: Pick<Workspace, 'read' | 'paths'> | null): SearchedFiles {
  const shown = new Map(files.filter(({ hunks }) => hunks.length > 0).map((file) => [file.path, file]));
  return {
    paths: [...new Set([...shown.keys(), ...(workspace?.paths() ?? [])])],
    read(path) {
      const lines = shown.get(path)?.hunks.flatMap((hunk) => hunk.lines) ?? [];
      const marked = (marks: string): string[] =>
        lines.filter((line) => marks.includes(line.charAt(0))).map((line) => line.slice(1));
      const stored = workspace?.read(path) ?? null;
      if (stored !== null && kind !== 'patch') return stored;
      const removed = new Set(marked('-'));
      return [...marked('+ '), ...(stored?.split(/\r?\n/) ?? []).filter((line) => !removed.has(line))].join('\n');
    },
  };
}
