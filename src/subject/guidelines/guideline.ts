import { matchAsGitignore } from '../../common/globs.ts';
import { count, listOf, oneLine } from '../../common/text.ts';
import type { Shard, Subject, SubjectFile } from '../subject.ts';

/** The files under a folder, or those that match a glob of the configuration. */
export type GuidelineScope = { folder: string } | { glob: string };

/** A file of house rules, masked. */
export interface Guideline {
  path: string;
  text: string;
  /** Absent for rules that apply to every file. */
  scopes?: GuidelineScope[];
}

/** For all the house rules of one prompt. */
export const MOST_CHARACTERS = 32_000;

export function covers(scope: GuidelineScope, paths: readonly string[]): boolean {
  return paths.some('glob' in scope ? matchAsGitignore([scope.glob]) : (path) => path.startsWith(`${scope.folder}/`));
}

/** A file that moves answers to the rules of both its places. */
export function pathsOf(files: readonly SubjectFile[]): string[] {
  return files.flatMap(({ path, oldPath }) => (oldPath ? [path, oldPath] : path));
}

export function guidelinesOf(all: readonly Guideline[], { files }: Subject, { parts }: Shard): Guideline[] {
  const shown = new Set(parts.map(({ path }) => path));
  const paths = pathsOf(files.filter(({ path }) => shown.has(path)));
  return all.filter(({ scopes }) => scopes?.some((scope) => covers(scope, paths)) ?? true);
}

/** What a prompt shows of these rules. */
export function guidelinesView(guidelines: readonly Guideline[]): { path: string; scope: string; text: string }[] {
  const share = largestShare(guidelines);
  return guidelines.map(({ path, text, scopes = [] }) => ({
    path: oneLine(path),
    scope: oneLine(listOf(scopes.map((scope) => ('glob' in scope ? scope.glob : `${scope.folder}/`)))),
    text: text.length > share ? `${startOf(text, share)}\n[The rest of this file is left out.]` : text,
  }));
}

/** Tells the user of the files that some shard's prompt cannot hold whole. */
export function noteCuts(all: readonly Guideline[], subject: Subject, shards: readonly Shard[]): string[] {
  const cuts = shards.flatMap((shard) => {
    const guidelines = guidelinesOf(all, subject, shard);
    const share = largestShare(guidelines);
    return guidelines
      .filter(({ text }) => text.length > share)
      .map(({ path, text }) => `${startOf(text, share).length} of the ${text.length} in ${oneLine(path)}`);
  });
  if (cuts.length === 0) return [];
  const list = oneLine(listOf([...new Set(cuts)]), 600);
  return [`Guidelines are limited to ${count(MOST_CHARACTERS, 'character')} a prompt: seats get ${list}.`];
}

/** The longest files are cut alike, so that a long general one never pushes out a folder's own few rules. */
function largestShare(guidelines: readonly Guideline[]): number {
  const sizes = guidelines.map(({ text }) => text.length).sort((a, b) => a - b);
  let room = MOST_CHARACTERS;
  for (const [index, size] of sizes.entries()) {
    const share = Math.floor(room / (sizes.length - index));
    if (size > share) return share;
    room -= size;
  }
  return MOST_CHARACTERS;
}

function startOf(text: string, length: number): string {
  return text.slice(0, text.slice(0, length).lastIndexOf('\n') + 1 || length);
}
