import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { listChanged } from './changes.ts';
import { scratchIndex } from './sealed-git.ts';
import { type AuditContext, openGit, tipOf, type Worktree } from './worktree.ts';
import { guardWrites } from './write-guard.ts';

/** Undoes what check commands wrote. All of the builder's work must be committed before they run. */
export async function sweepWorktree(worktree: Worktree, context: AuditContext): Promise<void> {
  const { tree } = await guardWrites(worktree, context);
  const sealed = await openGit(worktree);
  const written = await listChanged(sealed, tipOf(worktree), tree);
  let input = '';
  for (const { path, status } of written) {
    if (status === 'added') rmSync(join(worktree.folder, path), { force: true });
    else input += `${path}\0`;
  }
  if (input !== '') {
    const index = scratchIndex();
    await sealed.text(['read-tree', tipOf(worktree)], index);
    await sealed.text(['checkout-index', '--force', '-z', '--stdin'], { ...index, input });
  }
}
