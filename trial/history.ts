// Reads a repository's history, and writes nothing to it.
import { git, splitFields, tryGit } from '../src/git/run.ts';

export interface Commit {
  id: string;
  /** When it was committed, in milliseconds since the epoch. */
  time: number;
  subject: string;
}

export interface ChangedFile {
  path: string;
  added: number;
  removed: number;
}

/** A partial clone would otherwise fetch what it lacks into the user's repository. */
export const NO_FETCH = { env: { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' } };

const CODE =
  /\.([cm]?[jt]sx?|vue|svelte|py|rb|php|pl|lua|sh|go|rs|zig|[ch](pp|xx)?|cc|hh|mm?|cs|fs|java|kt|scala|clj|swift|dart|exs?|erl|hs|ml|jl|r)$/i;
const NOT_SHIPPED =
  /(^|[/._-])(tests?|specs?|docs?|examples?|bench(marks?)?|fixtures?|fuzz|website|scripts|vendor|dist)[/._-]|\.(config|d)\.\w+$/i;

/** Newest first, from the time `since` on. */
export async function listCommits(root: string, since: number, ...options: string[]): Promise<Commit[]> {
  const format = ['-z', '--no-show-signature', '--format=%H%n%ct%n%s', `--max-age=${since / 1000}`];
  return splitFields(await git(root, ['log', ...format, ...options, 'HEAD', '--'], NO_FETCH)).map((entry) => {
    const [id = '', seconds = '', subject = ''] = entry.split('\n');
    return { id, time: Number(seconds) * 1000, subject };
  });
}

/** Empty for a merge, a first commit, and a commit whose files the repository lacks. */
export async function changedFiles(root: string, { id }: Commit): Promise<ChangedFile[]> {
  const output = await tryGit(root, ['diff-tree', '-r', '-z', '--numstat', '--no-commit-id', id], NO_FETCH);
  return splitFields(output ?? '').map((entry) => {
    const [added, removed, ...path] = entry.split('\t');
    return { path: path.join('\t'), added: Number(added) || 0, removed: Number(removed) || 0 };
  });
}

export function isSource({ path }: ChangedFile): boolean {
  return CODE.test(path) && !NOT_SHIPPED.test(path);
}

export function linesIn(files: readonly ChangedFile[]): number {
  return files.reduce((sum, { added, removed }) => sum + added + removed, 0);
}

/** The commit that wrote each line of a file which `fix` changes or removes. */
export async function originsOfChangedLines(root: string, fix: Commit, path: string): Promise<string[]> {
  const patch = await git(root, ['diff-tree', '-p', '-U0', fix.id, '--', `:(literal)${path}`], NO_FETCH);
  const ranges = [...patch.matchAll(/^@@ -(\d+)(?:,(\d+))? /gm)].flatMap(([, start, length = '1']) =>
    length === '0' ? [] : [`-L${start},+${length}`],
  );
  return ranges.length > 0 ? blame(root, [...ranges, `${fix.id}^`], path) : [];
}

/** How many of the lines that a commit wrote in a file are still there at a later one. */
export async function linesStanding(root: string, { id }: Commit, later: Commit, path: string): Promise<number> {
  return (await blame(root, [`${id}^..${later.id}`], path)).filter((origin) => origin === id).length;
}

/** A commit for each line. Empty where the file is gone. */
async function blame(root: string, options: string[], path: string): Promise<string[]> {
  const args = ['blame', '--porcelain', '--no-ignore-revs-file', '--no-textconv', ...options, '--', path];
  return (await tryGit(root, args, NO_FETCH))?.match(/^[0-9a-f]{40,64}(?= \d)/gm) ?? [];
}
