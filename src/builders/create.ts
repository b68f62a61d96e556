import { existsSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { CouncilError, EXIT } from '../common/errors.ts';
import type { Folders } from '../config/folders.ts';
import type { Project } from '../config/project.ts';
import { runGit, tryGit } from '../git/run.ts';
import { makeFolder, writeStored } from '../record/files.ts';
import { withLock } from '../record/lock.ts';
import { findInstalled } from '../subject/checkout/dependencies.ts';
import { prepareTree } from '../subject/checkout/prepare.ts';
import { commandLimits } from '../subject/floor/environment.ts';
import { withheldIn } from '../subject/skip.ts';
import type { Snapshot, Subject } from '../subject/subject.ts';
import { fetchWhole } from '../subject/unfetched.ts';
import { checkOutSnapshot } from '../subject/workspace/checkout.ts';
import { openSnapshotObjects, snapshotGone } from '../subject/workspace/stored-tree.ts';
import { captureTree } from './changes.ts';
import type { Concealed } from './masks/conceal.ts';
import { concealUncommitted } from './masks/conceal.ts';
import { writeMasks } from './masks/record.ts';
import { digestUnseen, readProtectedPaths } from './protected-paths.ts';
import { commitIfNew, sealGit } from './sealed-git.ts';
import { checkOutFiles, findWorktree, openGit, recordOf, type Worktree, worktreeFolder } from './worktree.ts';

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

interface Committed extends Concealed {
  commit: string;
}

/** A worktree that holds the frozen subject, with dependencies and after `setup`. Asked for the same name again, it gives the same one. */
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
    await fetchWhole(openSnapshotObjects(folders), snapshot.tree);
    const frozen = await commitConcealed(folders, snapshot, 'Start from the uncommitted work', withheldIn(subject));
    const { commit: head, tree } = frozen;
    const checkout = await checkOutSnapshot({ snapshot: { ...snapshot, head, tree } }, folders, folder);
    try {
      const worktree = await prepare(request, snapshot.root, frozen, checkout);
      writeStored(recordOf(folder), worktree);
      return worktree;
    } catch (error) {
      await checkout.remove();
      throw error;
    }
  });
}

/** A tree of council's own folder as a commit of the user's repository, which gets no secret that `head` lacks. */
async function commitConcealed(
  folders: Folders,
  { root, head, tree }: Pick<Snapshot, 'root' | 'head' | 'tree'>,
  message: string,
  withheld: string[] = [],
): Promise<Committed> {
  const { env } = openSnapshotObjects(folders);
  if ((await tryGit(root, ['cat-file', '-e', tree], { env })) === null) throw snapshotGone();
  const concealed = await concealUncommitted({ root, env }, head, tree, withheld);
  const input = `${concealed.tree}\n`;
  const pack = await runGit(root, ['pack-objects', '--revs', '--local', '--stdout', '-q'], { env, input });
  if (!pack.ok) throw snapshotGone();
  const sealed = await sealGit(root);
  await sealed.text(['unpack-objects', '-q'], { input: pack.stdout });
  return { ...concealed, commit: await commitIfNew(sealed, concealed.tree, head, message) };
}

async function prepare(
  { name, subject, folders, project, branch, protect = [], signal }: WorktreeRequest,
  root: string,
  frozen: Committed,
  { folder, gitDir }: Pick<Worktree, 'folder' | 'gitDir'>,
): Promise<Worktree> {
  const { setup } = project.config;
  const installed = await findInstalled(root);
  const prepared = await prepareTree({ ...commandLimits(project.config), installed, setup, folder, signal });
  if ('broken' in prepared) {
    const { reason, remedy } = prepared.broken;
    throw new CouncilError(
      `${reason}\n${prepared.output}`,
      remedy,
      signal.aborted ? EXIT.interrupted : EXIT.inconclusive,
    );
  }

  // What `setup` changed goes into the start too, so that it never counts as the builder's work.
  const sealed = await openGit({ folder, gitDir });
  const uncommitted = [...frozen.masks];
  let start = frozen.commit;
  if (setup) {
    const tree = await captureTree(await openGit({ folder, gitDir }, openSnapshotObjects(folders).env), start);
    const prepared = await commitConcealed(folders, { root, head: start, tree }, 'Run setup');
    await checkOutFiles(sealed, prepared.tree, prepared.paths);
    uncommitted.push(...prepared.masks);
    start = prepared.commit;
  }
  const reviewed = [...subject.files.map(({ path }) => path), ...(subject.narrowed?.outside ?? [])];
  writeMasks({ gitDir }, { uncommitted, committed: [], reviewed, withheld: withheldIn(subject) });
  await sealed.text(['update-ref', '--no-deref', 'HEAD', start]);
  await sealed.text(['read-tree', '--reset', start]);

  const protectedPaths = [...(await readProtectedPaths(project, root)), ...protect];
  const unseen = await digestUnseen(sealed, folder, protectedPaths);
  if (branch !== undefined) {
    // HEAD first, so that a kill between the two leaves no branch that nothing names.
    await sealed.text(['symbolic-ref', 'HEAD', `refs/heads/${branch}`]);
    await sealed.text(['update-ref', `refs/heads/${branch}`, start, '']);
  }
  return { name, folder, gitDir, root, branch: branch ?? null, start, protectedPaths, unseen };
}

async function requireNewBranch(root: string, branch: string): Promise<void> {
  if ((await tryGit(root, ['rev-parse', '--verify', '-q', `refs/heads/${branch}`])) === null) return;
  throw new CouncilError(`The branch ${branch} already exists.`, 'Rename or delete it, and run again.');
}

/** A folder with no record was left by a command that was killed before any builder saw it. */
export async function clearUnfinished(root: string, folder: string, branch?: string): Promise<void> {
  // A branch that stands where this worktree does is that command's too, and holds no work.
  const start = await tryGit(folder, ['rev-parse', '--verify', '-q', 'HEAD']);
  if (branch !== undefined && start)
    await (await sealGit(root)).attempt(['update-ref', '-d', `refs/heads/${branch}`, start]);
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  await tryGit(root, ['worktree', 'remove', '--force', '--force', folder]);
}
