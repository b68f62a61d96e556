import { commitIfNew } from './sealed-git.ts';
import { type AuditContext, headOf, openGit, tipOf, type Worktree } from './worktree.ts';
import { guardWrites } from './write-guard.ts';

/** Commits exactly the files that the write guard passed. Gives the head, which stays when nothing changed. */
export async function commitWork(worktree: Worktree, message: string, context: AuditContext): Promise<string> {
  const { tree } = await guardWrites(worktree, context);
  const sealed = await openGit(worktree);
  const head = await headOf(worktree);
  const commit = await commitIfNew(sealed, tree, head, message);
  await sealed.text(['update-ref', '--no-deref', tipOf(worktree), commit, head]);
  // Only the builder's own `git status` reads this index, so a lock left on it must not fail the commit.
  await sealed.attempt(['read-tree', '--reset', commit]);
  return commit;
}
