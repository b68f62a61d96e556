import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { listChanged } from './changes.ts';
import { type AuditContext, checkOutFiles, openGit, tipOf, type Worktree } from './worktree.ts';
import { guardWrites } from './write-guard.ts';

/** Undoes what check commands wrote. All of the builder's work must be committed before they run. */
export async function sweepWorktree(worktree: Worktree, context: AuditContext): Promise<void> {
  const { tree } = await guardWrites(worktree, context);
  const sealed = await openGit(worktree);
  const written = await listChanged(sealed, tipOf(worktree), tree);
  for (const { path, status } of written) if (status === 'added') rmSync(join(worktree.folder, path), { force: true });
  const overwritten = written.filter(({ status }) => status !== 'added').map(({ path }) => path);
  await checkOutFiles(sealed, tipOf(worktree), overwritten);
}
