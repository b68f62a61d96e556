import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CouncilError } from '../common/errors.ts';
import { oneLine } from '../common/text.ts';
import type { Repository } from './repository.ts';
import { type GitOptions, git, splitFields, tryGit } from './run.ts';

const UNSHALLOW =
  'Fetch the history: `git fetch --unshallow origin "+refs/heads/*:refs/remotes/origin/*"`. ' +
  'In GitHub Actions set `fetch-depth: 0` on the checkout; in GitLab set `GIT_DEPTH: 0`.';

export function findCommit({ root }: Repository, ref: string): Promise<string | null> {
  return tryGit(root, ['rev-parse', '-q', '--verify', '--end-of-options', `${ref}^{commit}`]);
}

export async function requireCommit(repository: Repository, ref: string): Promise<string> {
  const commit = (await findCommit(repository, ref)) ?? (await findRemoteBranch(repository, ref));
  if (commit) return commit;
  throw missingHistory(repository, `"${oneLine(ref)}" names no commit here`, 'Check the name, or fetch it first.');
}

/** Git's arguments to list the remotes' branches of that name. Null for what is no plain name. */
export function remoteBranchQuery(name: string): string[] | null {
  const isPlain = name !== 'HEAD' && /^[^*?[\\]+$/.test(name);
  return isPlain ? ['for-each-ref', '--format=%(objectname)', `refs/remotes/*/${name}`] : null;
}

/** A branch that was fetched and never checked out, where the remotes agree on it. */
async function findRemoteBranch({ root }: Repository, name: string): Promise<string | null> {
  const query = remoteBranchQuery(name);
  const [tip = null, other] = new Set((query && (await tryGit(root, query)))?.match(/\w+/g));
  return other ? null : tip;
}

/** The two ends of `A..B` or `A...B`, where a missing one is HEAD, and of git's `A^!` and `A^-`. Null for a single revision. */
export function endsOf(ref: string): [string, string] | null {
  const [, commit, parent] = /^([^:]+)\^(?:!|-(\d*))$/.exec(ref) ?? [];
  if (commit) return [`${commit}^${parent ?? ''}`, commit];
  const [, from, to] = /^([^:]*?)\.{2,3}(.*)$/.exec(ref) ?? [];
  return from || to ? [from || 'HEAD', to || 'HEAD'] : null;
}

/** `head` is null before the first commit, and `branch` on a detached HEAD. */
export async function currentPosition({ root }: Repository): Promise<{ head: string | null; branch: string | null }> {
  const both = await tryGit(root, ['rev-parse', 'HEAD^{commit}', '--symbolic-full-name', 'HEAD', '--']);
  const [head = null, name] = both?.split('\n') ?? [];
  // Git names no ref when HEAD is unborn, or when a branch is itself called HEAD.
  const ref = name === 'HEAD' || name?.startsWith('refs/') ? name : await tryGit(root, ['symbolic-ref', '-q', 'HEAD']);
  return { head, branch: /^refs\/heads\/(.+)/.exec(ref ?? '')?.[1] ?? null };
}

/** Null for a root commit. The object is read, as the edge of a shallow clone only looks like a root. */
export async function firstParent(repository: Repository, commit: string): Promise<string | null> {
  const parent = /^tree \w+\nparent (\w+)/.exec(await git(repository.root, ['cat-file', 'commit', commit]))?.[1];
  return parent ? requireCommit(repository, parent) : null;
}

/** Where `head` left the nearest of `tips`, which the user knows as `name`. Never a guess. */
export async function mergeBase(repository: Repository, head: string, tips: string[], name: string): Promise<string> {
  const base = await tryGit(repository.root, ['merge-base', head, ...tips]);
  if (base && !(await crossesShallowEdge(repository, `${base}..${head}`))) return base;
  throw missingHistory(
    repository,
    `No merge base with ${oneLine(name)} was found`,
    'Name a branch that shares history with this one: --base REF.',
  );
}

/** An error for history that is not there, with the fix for a shallow clone where that is the cause. */
export function missingHistory(repository: Repository, problem: string, remedy: string): CouncilError {
  return shallowEdge(repository).length > 0
    ? new CouncilError(`${problem}, and this is a shallow clone.`, UNSHALLOW)
    : new CouncilError(`${problem}.`, remedy);
}

/** The messages of the newest `limit` commits after `base`, oldest first. */
export async function commitMessages(
  { root, env }: Repository & GitOptions,
  { base, head }: { base: string | null; head: string | null },
  limit: number,
): Promise<{ title: string; text: string }[]> {
  if (!head || head === base) return [];
  const format = ['-z', '--no-show-signature', '--no-notes', '--no-color', '--encoding=UTF-8', '--format=%h %B'];
  const log = await git(root, ['log', ...format, '--reverse', `-${limit}`, base ? `${base}..${head}` : head, '--'], {
    env,
  });
  return splitFields(log).map((entry) => {
    const space = entry.indexOf(' ');
    return { title: `Commit ${entry.slice(0, space)}`, text: entry.slice(space).trim() };
  });
}

// Beyond the edge may lie a nearer base than the one that git can see.
async function crossesShallowEdge(repository: Repository, range: string): Promise<boolean> {
  const edge = shallowEdge(repository);
  if (edge.length === 0) return false;
  const commits = await git(repository.root, ['rev-list', range, '--']);
  return edge.some((commit) => commits.includes(commit));
}

export function shallowEdge({ commonDir }: Repository): string[] {
  const file = join(commonDir, 'shallow');
  return existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean) : [];
}
