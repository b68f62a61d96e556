import { join } from 'node:path';
import { CouncilError, EXIT } from '../common/errors.ts';
import { oneLine } from '../common/text.ts';
import { findFilters } from '../git/filters.ts';
import { type ObjectStore, type Objects, openObjects } from '../git/objects.ts';
import { compareTrees, sidesOf } from '../git/trees.ts';

import { scratchFolder } from '../process/scratch.ts';
import { withLock } from '../record/lock.ts';
import { openSnapshotObjects } from '../subject/workspace/stored-tree.ts';
import { diffTrees, listChanged } from './changes.ts';
import { findDamaged, heldBy, restoreEnds } from './masks/delivery.ts';
import { readMasks } from './masks/record.ts';
import { type MaskedValue, readValues } from './masks/restore.ts';
import { mergeTrees } from './merge-trees.ts';
import { commitTree, type SealedGit, scratchIndex, sealGit, treeOf } from './sealed-git.ts';
import { type AuditContext, DELIVERED, deliveredOf, openGit, type Worktree } from './worktree.ts';
import { guardCommit } from './write-guard.ts';

/** The builder's work cannot join the user's. Neither side was changed. */
export class ConflictError extends CouncilError {
  constructor(worktree: Worktree, cause: string, remedy: string) {
    const kept = worktree.branch ? `on the branch ${worktree.branch}` : `in ${worktree.folder}`;
    super(`${oneLine(cause, 600)} Your checkout is as it was, and the builder's work is ${kept}.`, remedy, EXIT.fail);
  }
}

/**
 * Brings the work up to `commit` into the user's files as an uncommitted change, merged with what they have edited
 * since. Their index and branch stay as they are. Gives the paths that changed: none when it is there already.
 */
export async function applyWork(worktree: Worktree, commit: string, context: AuditContext): Promise<string[]> {
  return deliver(worktree, commit, context, async (_, base) => {
    // The user's files are compared in objects that do not last, as they may hold what is kept out of git.
    const objects = openObjects(openSnapshotObjects(context.folders), scratchFolder('delivery'));
    const checkout = await sealGit(worktree.root, objects.env);
    const touched = await listChanged(checkout, base, commit);
    const index = scratchIndex();
    const input = touched.map(({ path }) => `${path}\0`).join('');
    await checkout.text(['read-tree', base], index);
    await checkout.text(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], { ...index, input });
    const ours = await checkout.text(['write-tree'], index);
    const values = await readMaskedValues(worktree, context);
    const tree = await mergeOrStop(worktree, { ...objects, root: worktree.root }, [base, ours, commit], values);
    if (tree === ours) return [];

    // Git checks the whole patch before it writes, so an edit made this very moment stops it too.
    const patch = await diffTrees(checkout, ours, tree);
    const { ok, stderr } = await checkout.run(['apply', '--whitespace=nowarn'], { input: patch });
    if (!ok)
      throw new ConflictError(
        worktree,
        `The patch does not apply: ${stderr}`,
        'Move what is in its way, and run again.',
      );
    return (await listChanged(checkout, ours, tree)).map(({ path }) => path);
  });
}

/**
 * A commit with what was delivered and these paths of `commit`, to deliver in its place. The rest of `commit` is then
 * measured from it. A renamed file goes with both its names.
 */
export async function partOfWork(worktree: Worktree, commit: string, paths: readonly string[]): Promise<string> {
  const [sealed, base] = await Promise.all([openGit(worktree), deliveredOf(worktree)]);
  const changes = (await compareTrees({ root: worktree.root, env: {} }, base, commit)).filter((change) =>
    sidesOf([change]).some(({ path }) => paths.includes(path)),
  );
  const gone = changes.flatMap(({ before }) => (before ? `0 ${before.id}\t${before.path}\0` : []));
  const come = changes.flatMap(({ after }) => (after ? `${after.mode} ${after.id}\t${after.path}\0` : []));
  const index = scratchIndex();
  await sealed.text(['read-tree', base], index);
  await sealed.text(['update-index', '-z', '--index-info'], { ...index, input: [...gone, ...come].join('') });
  return commitTree(sealed, await sealed.text(['write-tree'], index), [base], 'A part of the work');
}

/**
 * Merges the work up to `commit` into the user's current branch, and gives its new head. Work that began on
 * uncommitted changes arrives as one commit with `message`, so that those stay out of the history.
 */
export async function mergeWork(
  worktree: Worktree,
  commit: string,
  message: string,
  context: AuditContext,
): Promise<string> {
  return deliver(worktree, commit, context, async (checkout, base) => {
    const head = await checkout.attempt(['rev-parse', '--verify', '-q', 'HEAD']);
    if (head === null) throw new ConflictError(worktree, 'Your branch has no commit yet.', 'Make one, and run again.');
    if (await isAncestor(checkout, commit, head)) return head;

    const keepsHistory = await isAncestor(checkout, base, head);
    const objects = { root: worktree.root, env: {} };
    const values = await heldBy(objects, head, await readMaskedValues(worktree, context));
    const isAhead = keepsHistory && (await isAncestor(checkout, head, commit));
    const tree = await mergeOrStop(worktree, objects, [isAhead ? head : base, head, commit], values);
    let merged = commit;
    if (!isAhead || tree !== (await treeOf(checkout, commit))) {
      if (tree === (await treeOf(checkout, head))) return head;
      merged = await commitTree(checkout, tree, keepsHistory ? [head, commit] : [head], message);
    }
    const filtered = await findFiltered(
      checkout,
      { ...openSnapshotObjects(context.folders), ...objects },
      head,
      merged,
    );
    if (filtered.length > 0) {
      throw new ConflictError(
        worktree,
        `Council runs no filter when it merges, and would lose what one keeps out of git in ${filtered.join(', ')}.`,
        `Run \`git merge --ff-only ${merged.slice(0, 12)}\` yourself, then this command again.`,
      );
    }
    const safely = ['--ff-only', '--no-squash', '--no-autostash', '--no-overwrite-ignore', '--no-verify-signatures'];
    const { ok, stderr } = await checkout.run(['merge', '--quiet', ...safely, merged]);
    if (ok) return merged;
    throw new ConflictError(
      worktree,
      `Git cannot merge now: ${stderr}`,
      'Commit or move those changes, and run again.',
    );
  });
}

/** Hands over only what earlier deliveries did not, one process at a time. */
async function deliver<T>(
  worktree: Worktree,
  commit: string,
  context: AuditContext,
  work: (checkout: SealedGit, base: string) => Promise<T>,
): Promise<T> {
  await guardCommit(worktree, commit, context);
  return withLock(join(context.folders.stateFolder, 'deliver.lock'), async () => {
    const [checkout, base] = await Promise.all([sealGit(worktree.root), deliveredOf(worktree)]);
    // Measured from a later commit, an earlier one would undo what was delivered.
    if (await isAncestor(checkout, commit, base)) return work(checkout, commit);
    const result = await work(checkout, base);
    await (await openGit(worktree)).text(['update-ref', DELIVERED, commit]);
    return result;
  });
}

async function readMaskedValues(worktree: Worktree, { folders }: AuditContext): Promise<MaskedValue[]> {
  // A commit that was made by hand, after a turn was killed, has that turn's labels too.
  const { uncommitted, committed } = readMasks(worktree);
  return readValues(openSnapshotObjects(folders), [...uncommitted, ...committed]);
}

/** The builder's changes, with the values that it saw as labels, joined with the user's. */
async function mergeOrStop(
  worktree: Worktree,
  objects: Objects,
  [base, ours, commit]: [string, string, string],
  values: MaskedValue[],
): Promise<string> {
  const [from, to] = await restoreEnds(objects, base, commit, values);
  const merged = await mergeTrees(await sealGit(objects.root, objects.env), [from, ours, to]);
  const patch = `git diff --binary ${base.slice(0, 12)} ${commit.slice(0, 12)}`;
  if (!('tree' in merged)) {
    throw new ConflictError(
      worktree,
      `The builder's changes conflict with yours in ${merged.conflicts.join(', ')}.`,
      `If it built on uncommitted work, commit that and run again. To resolve the conflict by hand: ${patch} | git apply --3way`,
    );
  }
  const damaged = await findDamaged(objects, [ours, merged.tree], readMasks(worktree), values);
  if (damaged.length === 0) return merged.tree;
  throw new ConflictError(
    worktree,
    `The builder's changes would write a mask in place of a secret, or lose one, in ${damaged.join(', ')}.`,
    `Make them by hand. To read them: ${patch}`,
  );
}

/** The files that a merge would replace, and that differ from their commit by a filter's work. */
async function findFiltered(checkout: SealedGit, store: ObjectStore, head: string, merged: string): Promise<string[]> {
  const replaced = (await listChanged(checkout, merged, head)).filter(({ status }) => status !== 'deleted');
  const filters = await findFilters(
    store,
    replaced.map(({ path }) => Buffer.from(path)),
  );
  const paths: string[] = [];
  for (const { path, object } of replaced.filter((_, index) => filters[index])) {
    if (((await checkout.attempt(['hash-object', '--', path])) ?? object) !== object) paths.push(path);
  }
  return paths;
}

async function isAncestor(checkout: SealedGit, older: string, newer: string): Promise<boolean> {
  return (await checkout.run(['merge-base', '--is-ancestor', older, newer])).ok;
}
