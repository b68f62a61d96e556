import { join } from 'node:path';
import { CouncilError, EXIT } from '../common/errors.ts';
import { oneLine } from '../common/text.ts';
import { withLock } from '../record/lock.ts';
import { diffTrees, listChanged } from './changes.ts';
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
  return deliver(worktree, commit, context, async (checkout, base) => {
    const touched = await listChanged(checkout, base, commit);
    const index = scratchIndex();
    const input = touched.map(({ path }) => `${path}\0`).join('');
    await checkout.text(['read-tree', base], index);
    await checkout.text(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], { ...index, input });
    const ours = await checkout.text(['write-tree'], index);
    const tree = await mergeOrStop(worktree, checkout, [base, ours, commit]);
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
    let merged = commit;
    if (!keepsHistory || !(await isAncestor(checkout, head, commit))) {
      const tree = await mergeOrStop(worktree, checkout, [base, head, commit]);
      if (tree === (await treeOf(checkout, head))) return head;
      merged = await commitTree(checkout, tree, keepsHistory ? [head, commit] : [head], message);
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

async function mergeOrStop(worktree: Worktree, checkout: SealedGit, sides: [string, string, string]): Promise<string> {
  const merged = await mergeTrees(checkout, sides);
  if ('tree' in merged) return merged.tree;
  const [base, , commit] = sides.map((id) => id.slice(0, 12));
  throw new ConflictError(
    worktree,
    `The builder's changes conflict with yours in ${merged.conflicts.join(', ')}.`,
    `If it built on uncommitted work, commit that and run again. To resolve the conflict by hand: git diff --binary ${base} ${commit} | git apply --3way`,
  );
}

async function isAncestor(checkout: SealedGit, older: string, newer: string): Promise<boolean> {
  return (await checkout.run(['merge-base', '--is-ancestor', older, newer])).ok;
}
