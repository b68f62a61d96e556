import { commitWork } from '../builders/commit.ts';
import { commitTree, type SealedGit, sealGit } from '../builders/sealed-git.ts';
import { sweepWorktree } from '../builders/sweep.ts';
import { headOf, openGit } from '../builders/worktree.ts';
import { CouncilError, EXIT } from '../common/errors.ts';
import { freezeCommits } from '../engine/commit-subject.ts';
import type { Venue } from '../engine/venue.ts';
import { withIndexCopy } from '../git/index-copy.ts';
import { runCheckCommand } from '../subject/floor/check-command.ts';
import { seatKeyNames } from '../subject/floor/environment.ts';
import { freezeSubject } from '../subject/freeze.ts';
import type { Subject } from '../subject/subject.ts';
import { resolveTarget } from '../subject/target.ts';
import { type FrozenTree, freezeCheckout } from '../subject/working-tree.ts';
import { openSnapshotObjects } from '../subject/workspace/stored-tree.ts';
import type { CommandResult } from './ruling.ts';
import type { PhaseState } from './state.ts';

/** What a step reports while it works, and how it is stopped. */
export interface Watch {
  signal?: AbortSignal;
  onActivity?: (activity: string) => void;
}

export function folderOf({ worktree, root }: PhaseState): string {
  return worktree?.folder ?? root;
}

/** Git over the user's objects and council's own, where the frozen trees are. */
export function openFrozen({ place }: Venue): Promise<SealedGit> {
  const { root, env } = openSnapshotObjects(place);
  return sealGit(root, env);
}

/** The work as it stands, as a commit. The user's checkout, index and refs stay as they are. */
export async function markWork(state: PhaseState, venue: Venue, message: string): Promise<string> {
  if (state.worktree) return commitWork(state.worktree, message, { ...venue, run: state.id });
  return commitFrozen((await freezeTree(venue)).tree, venue, message);
}

export function freezeTree({ place, project: { config } }: Venue): Promise<FrozenTree> {
  return withIndexCopy(openSnapshotObjects(place), (copy) => freezeCheckout(copy, { place, config }, false));
}

export async function commitFrozen(tree: string, venue: Venue, message: string): Promise<string> {
  const git = await openFrozen(venue);
  const head = await git.attempt(['rev-parse', '--verify', '-q', 'HEAD']);
  return commitTree(git, tree, head ? [head] : [], message);
}

/** The real change since `base`: committed, staged, unstaged and untracked, or all that a worktree has committed. */
export async function freezeWork(state: PhaseState, base: string, description: string, venue: Venue): Promise<Subject> {
  const { place, project } = venue;
  if (state.worktree) return freezeCommits(base, await headOf(state.worktree), description, venue);
  const target = await resolveTarget({ kind: 'uncommitted' }, place);
  const range = target.range && { ...target.range, base, description, hasFrozenBase: true };
  return freezeSubject({ ...target, range }, { place, config: project.config });
}

/** Git where the work is done. */
export function openWork({ worktree, root }: PhaseState): Promise<SealedGit> {
  return worktree ? openGit(worktree) : sealGit(root);
}

/** Runs commands that were trusted when the plan was loaded. A worktree, whose work is committed by now, is left as it was. */
export async function runCommands(
  commands: readonly string[],
  state: PhaseState,
  venue: Venue,
  { signal = new AbortController().signal, onActivity }: Watch,
): Promise<CommandResult[]> {
  const { config } = venue.project;
  const terms = { folder: folderOf(state), timeout: config.timeout, signal, withheld: seatKeyNames(config) };
  const results: CommandResult[] = [];
  for (const command of commands) {
    onActivity?.(`running ${command}`);
    results.push({ command, ...(await runCheckCommand({ ...terms, command })) });
    if (signal.aborted) break;
  }
  if (state.worktree && results.length > 0) await sweepWorktree(state.worktree, { ...venue, run: state.id });
  requireUninterrupted(signal);
  return results;
}

export function requireUninterrupted(signal?: AbortSignal): void {
  if (signal?.aborted) throw new CouncilError('The step was interrupted.', 'Run it again.', EXIT.interrupted);
}
