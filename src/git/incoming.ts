import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findBaseBranch } from './base-branch.ts';
import { FALLBACK_IDENTITY } from './identity.ts';
import type { Objects } from './objects.ts';
import type { Repository } from './repository.ts';
import { findCommit } from './revisions.ts';
import { git, runGit, tryGit } from './run.ts';
import { compareTrees, type TreeChange } from './trees.ts';

/** Commits that git is bringing into the checkout, and for which it waits on the user's commit. */
export interface Incoming {
  operation: 'merge' | 'squash merge' | 'cherry-pick' | 'rebase';
  commits: string[];
}

export async function findIncoming(repository: Repository, branch: string | null): Promise<Incoming | null> {
  const { root, gitDir } = repository;
  const has = (name: string): boolean => existsSync(join(gitDir, name));
  const read = (name: string): string => (has(name) ? readFileSync(join(gitDir, name), 'utf8') : '');
  const merged = read('MERGE_HEAD').match(/^[\da-f]{40,}$/gm);
  if (merged) return { operation: 'merge', commits: merged };
  // The refs of a pick may outlast it. Its message goes with the commit that ends it.
  if (has('MERGE_MSG')) {
    const isRebase = has('rebase-merge') && !has('rebase-merge/amend');
    const picked = await findCommit(repository, isRebase ? 'REBASE_HEAD' : 'CHERRY_PICK_HEAD');
    if (picked) return { operation: isRebase ? 'rebase' : 'cherry-pick', commits: [picked] };
  }
  // A squash of any other branch makes new work of it, under the user's name.
  const [, squashed] = /^commit ([\da-f]{40,})/m.exec(read('SQUASH_MSG')) ?? [];
  const base = squashed && (await findBaseBranch(repository, branch).catch(() => null));
  if (!squashed || !base) return null;
  const beyondBase = await tryGit(root, ['rev-list', '-1', squashed, '--not', ...base.tips, '--']);
  return beyondBase === '' ? { operation: 'squash merge', commits: [squashed] } : null;
}

/**
 * What `tree` has beyond git's own merge, conflict markers and all, in the files that equal no side.
 * Where git cannot repeat the merge, those files are compared with `head`.
 */
export async function changesByHand(
  store: Objects,
  head: string,
  incoming: Incoming,
  tree: string,
): Promise<TreeChange[]> {
  const [changes, ...sides] = await Promise.all([
    repeatMerge(store, head, incoming).then((merged) => compareTrees(store, merged ?? head, tree)),
    ...[head, ...incoming.commits].map(
      async (side) => new Set((await compareTrees(store, side, tree)).flatMap(pathsOf)),
    ),
  ]);
  return changes.filter((change) => sides.every((differing) => pathsOf(change).some((path) => differing.has(path))));
}

/** The merged tree. Null for more than two sides, and before git 2.38. */
async function repeatMerge(store: Objects, head: string, { operation, commits }: Incoming): Promise<string | null> {
  const [theirs, another] = commits;
  if (!theirs || another) return null;
  const ours = operation.endsWith('merge') ? head : await ontoParentOf(store, head, theirs);
  const args = ['merge-tree', '--write-tree', '--no-messages', '--allow-unrelated-histories', ours, theirs];
  // Conflicts give exit code 1, and a tree all the same.
  const { stdout } = await runGit(store.root, args, { env: store.env });
  return /^[\da-f]{40,}(?=\n)/.exec(stdout.toString())?.[0] ?? null;
}

/** A pick is a merge whose base is the picked commit's parent. This gives `head` that parent. */
async function ontoParentOf({ root, env }: Objects, head: string, picked: string): Promise<string> {
  const parent = await tryGit(root, ['rev-parse', '-q', '--verify', `${picked}^`]);
  const args = ['commit-tree', '--no-gpg-sign', `${head}^{tree}`, ...(parent ? ['-p', parent] : [])];
  return git(root, args, { env: { ...env, ...FALLBACK_IDENTITY } });
}

function pathsOf({ path, before }: TreeChange): string[] {
  return [path, before?.path ?? path];
}
