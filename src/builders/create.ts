import { existsSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { CouncilError, EXIT } from '../common/errors.ts';
import type { Folders } from '../config/folders.ts';
import type { Project } from '../config/project.ts';
import { runGit, tryGit } from '../git/run.ts';
import { makeFolder, writeStored } from '../record/files.ts';
import { withLock } from '../record/lock.ts';
import { runCheckCommand } from '../subject/floor/check-command.ts';
import { seatKeyNames } from '../subject/floor/environment.ts';
import { maskSecrets } from '../subject/secrets/scan.ts';
import type { Snapshot, Subject } from '../subject/subject.ts';
import { checkOutSnapshot } from '../subject/workspace/checkout.ts';
import { openSnapshotObjects, snapshotGone } from '../subject/workspace/stored-tree.ts';
import { captureTree } from './changes.ts';
import { digestUnseen, readProtectedPaths } from './protected-paths.ts';
import { commitIfNew, sealGit } from './sealed-git.ts';
import { findWorktree, openGit, recordOf, type Worktree, worktreeFolder } from './worktree.ts';

export interface WorktreeRequest {
  /** Unique in the repository and fit for a folder, such as `RUN-impl`. */
  name: string;
  subject: Subject;
  folders: Folders;
  project: Project;
  /** A new branch for the builder's commits. Without one the worktree is detached. */
  branch?: string;
  /** More patterns for the write guard, such as the plan's file. */
  protect?: string[];
  signal: AbortSignal;
}

/** A worktree that holds the frozen subject after `setup`. Asked for the same name again, it gives the same one. */
export async function createWorktree(request: WorktreeRequest): Promise<Worktree> {
  const { name, subject, folders, project, branch } = request;
  const { snapshot } = subject;
  if (!snapshot) {
    throw new CouncilError('A builder needs a git repository to work in.', 'Run this inside a git repository.');
  }
  if (project.config.setup) project.requireTrust({ commands: true });
  const folder = worktreeFolder(folders, name);
  makeFolder(dirname(folder));
  return withLock(`${folder}.lock`, async () => {
    const made = findWorktree(folders, name);
    if (made) return made;
    if (existsSync(folder)) await clearUnfinished(snapshot.root, folder, branch);
    if (branch !== undefined) await requireNewBranch(snapshot.root, branch);
    const head = await commitSnapshot(snapshot, folders);
    const checkout = await checkOutSnapshot({ ...subject, snapshot: { ...snapshot, head } }, folders, folder);
    try {
      const worktree = await prepare(request, snapshot.root, head, checkout);
      writeStored(recordOf(folder), worktree);
      return worktree;
    } catch (error) {
      await checkout.remove();
      throw error;
    }
  });
}

/** The frozen tree as a commit of the user's repository. Until now only council's own folder held what is uncommitted. */
async function commitSnapshot({ root, head, tree }: Snapshot, folders: Folders): Promise<string> {
  const { env } = openSnapshotObjects(folders);
  const pack = await runGit(root, ['pack-objects', '--revs', '--local', '--stdout', '-q'], { env, input: `${tree}\n` });
  if (!pack.ok) throw snapshotGone();
  const sealed = await sealGit(root);
  await sealed.text(['unpack-objects', '-q'], { input: pack.stdout });
  return commitIfNew(sealed, tree, head, 'Start from the uncommitted work');
}

async function prepare(
  { name, project, branch, protect = [], signal }: WorktreeRequest,
  root: string,
  frozen: string,
  { folder, gitDir }: Pick<Worktree, 'folder' | 'gitDir'>,
): Promise<Worktree> {
  const { setup, timeout } = project.config;
  if (setup) {
    const withheld = seatKeyNames(project.config);
    const { state, output } = await runCheckCommand({ command: setup, folder, timeout, signal, withheld });
    if (state !== 'passed') {
      throw new CouncilError(
        `\`setup\` did not succeed in the builder's worktree:\n${output}`,
        `Make \`${await maskSecrets(setup)}\` work in a fresh checkout, or change \`setup\`.`,
        signal.aborted ? EXIT.interrupted : EXIT.inconclusive,
      );
    }
  }

  // What `setup` changed goes into the start too, so that it never counts as the builder's work.
  const sealed = await openGit({ folder, gitDir });
  const start = setup ? await commitIfNew(sealed, await captureTree(sealed, frozen), frozen, 'Run setup') : frozen;
  await sealed.text(['update-ref', '--no-deref', 'HEAD', start]);
  await sealed.text(['read-tree', '--reset', start]);

  const protectedPaths = [...(await readProtectedPaths(project, root)), ...protect];
  const unseen = await digestUnseen(sealed, folder, protectedPaths);
  if (branch !== undefined) {
    await sealed.text(['update-ref', `refs/heads/${branch}`, start, '']);
    await sealed.text(['symbolic-ref', 'HEAD', `refs/heads/${branch}`]);
  }
  return { name, folder, gitDir, root, branch: branch ?? null, start, protectedPaths, unseen };
}

async function requireNewBranch(root: string, branch: string): Promise<void> {
  if ((await tryGit(root, ['rev-parse', '--verify', '-q', `refs/heads/${branch}`])) === null) return;
  throw new CouncilError(`The branch ${branch} already exists.`, 'Rename or delete it, and run again.');
}

/** A folder with no record was left by a command that was killed before any builder saw it. */
async function clearUnfinished(root: string, folder: string, branch?: string): Promise<void> {
  // A branch that stands where this worktree does is that command's too, and holds no work.
  const start = await tryGit(folder, ['rev-parse', '--verify', '-q', 'HEAD']);
  if (branch !== undefined && start)
    await (await sealGit(root)).attempt(['update-ref', '-d', `refs/heads/${branch}`, start]);
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  await tryGit(root, ['worktree', 'remove', '--force', '--force', folder]);
}
