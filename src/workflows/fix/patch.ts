import { readPatch } from '../../builders/changes.ts';
import { applyWork } from '../../builders/deliver.ts';
import { removeWorktree } from '../../builders/remove.ts';
import { findWorktree, headOf, type Worktree } from '../../builders/worktree.ts';
import type { Folders } from '../../config/folders.ts';
import { appendAudit } from '../../record/audit/audit.ts';
import { whoActs } from '../../record/identity.ts';
import type { RecordSite } from '../../record/journal.ts';
import { maskSecrets } from '../../subject/secrets/scan.ts';

/** A builder's finished work, which waits in its worktree for the user's word. */
export interface Patch {
  commit: string;
  /** For reading: secrets are masked, and it is untrusted. */
  text: string;
  /** Brings it into the user's files, uncommitted, and gives the paths that changed. */
  apply(): Promise<string[]>;
  discard(): Promise<void>;
}

export function worktreeName(run: string): string {
  return `${run}-fix`;
}

/** The worktree of a fix for this run that was begun and neither applied nor discarded. */
export function fixWorktree(folders: Folders, run: string): Worktree | null {
  return findWorktree(folders, worktreeName(run));
}

/** Null until the builder has committed something. */
export async function patchOf(worktree: Worktree, run: string, { folders, world }: RecordSite): Promise<Patch | null> {
  const commit = await headOf(worktree);
  if (commit === worktree.start) return null;
  const diff = await readPatch(worktree, worktree.start, commit);
  return {
    commit,
    text: await maskSecrets(diff.toString()),
    async apply() {
      const paths = await applyWork(worktree, commit, { folders, world, run });
      await appendAudit(folders, { action: 'fix', run, by: await whoActs(folders), commit, paths }, world);
      await removeWorktree(worktree);
      return paths;
    },
    discard: () => removeWorktree(worktree, { discard: true }),
  };
}
