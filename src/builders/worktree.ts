import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CouncilError } from '../common/errors.ts';
import type { World } from '../common/world.ts';
import type { Folders } from '../config/folders.ts';
import type { Environment } from '../process/launch.ts';
import { readStored } from '../record/files.ts';
import { type SealedGit, scratchIndex, sealGit } from './sealed-git.ts';

/** A builder's own checkout. It is plain data, so that any process can carry on with it. */
export interface Worktree {
  name: string;
  /** Where the builder works. */
  folder: string;
  /** Recorded when the worktree was made: the `.git` file in `folder` is never asked again. */
  gitDir: string;
  /** The user's checkout. */
  root: string;
  /** Null for a detached worktree. */
  branch: string | null;
  /** The commit that holds what the builder found: the frozen subject, after `setup`. */
  start: string;
  /** The write guard's patterns, fixed at the start. */
  protectedPaths: string[];
  /** Digests of the protected files that no diff shows, the `.git` file and ignored ones, as the builder found them. */
  unseen: Record<string, string>;
}

/** What an audit record needs. */
export interface AuditContext {
  folders: Folders;
  world: World;
  run: string | null;
}

/** The newest commit that reached the user's checkout. Git keeps such a ref apart for each worktree. */
export const DELIVERED = 'refs/worktree/council/delivered';

type Located = Pick<Worktree, 'folder' | 'gitDir'> & Partial<Pick<Worktree, 'branch'>>;

export async function openGit(worktree: Located, env: Environment = {}): Promise<SealedGit> {
  const { folder, gitDir } = worktree;
  requirePresent(worktree, gitDir);
  return sealGit(gitDir, { ...env, GIT_DIR: gitDir, GIT_WORK_TREE: folder });
}

/** Writes these files of a commit or tree into the worktree, through no link and with no change to its index. */
export async function checkOutFiles(sealed: SealedGit, tree: string, paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  const index = scratchIndex();
  await sealed.text(['read-tree', tree], index);
  await sealed.text(['checkout-index', '--force', '-z', '--stdin'], { ...index, input: `${paths.join('\0')}\0` });
}

/** People delete worktrees by hand, and git then prunes its own part of them. */
export function requirePresent({ folder, branch }: Located, part: string): void {
  if (existsSync(part)) return;
  throw new CouncilError(
    `The builder's worktree ${folder} is gone.`,
    branch
      ? `Its commits are on the branch ${branch}. Take what you want from there with git, and start a new run.`
      : 'Discard what is left of it, and start again.',
  );
}

/** The ref that council's commits move. */
export function tipOf({ branch }: Pick<Worktree, 'branch'>): string {
  return branch === null ? 'HEAD' : `refs/heads/${branch}`;
}

export async function headOf(worktree: Worktree): Promise<string> {
  return (await openGit(worktree)).text(['rev-parse', '--verify', `${tipOf(worktree)}^{commit}`]);
}

/** The commit up to which the user has the builder's work. */
export async function deliveredOf(worktree: Worktree): Promise<string> {
  return (await (await openGit(worktree)).attempt(['rev-parse', '--verify', '-q', DELIVERED])) ?? worktree.start;
}

export function worktreeFolder(folders: Folders, name: string): string {
  return join(folders.stateFolder, 'worktrees', encodeURIComponent(name));
}

/** The worktree of that name, if one is ready. */
export function findWorktree(folders: Folders, name: string): Worktree | null {
  return readStored<Worktree>(recordOf(worktreeFolder(folders, name)), folders.moves);
}

/** The file beside a worktree's folder that describes it, written once it is ready. */
export function recordOf(folder: string): string {
  return `${folder}.json`;
}
