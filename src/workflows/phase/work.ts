import { commitWork } from '../../builders/commit.ts';
import { commitTree, type SealedGit, sealGit } from '../../builders/sealed-git.ts';
import { headOf, openGit } from '../../builders/worktree.ts';
import { CouncilError, EXIT } from '../../common/errors.ts';
import { digest } from '../../common/hash.ts';
import type { Config } from '../../config/config.ts';
import { freezeCommits } from '../../engine/commit-subject.ts';
import type { RunContext } from '../../engine/context.ts';
import type { WorkChecks } from '../../engine/work-checks.ts';
import { withIndexCopy } from '../../git/index-copy.ts';
import { freezeSubject } from '../../subject/freeze.ts';
import type { Subject } from '../../subject/subject.ts';
import { resolveTarget } from '../../subject/target.ts';
import { type FrozenTree, freezeCheckout } from '../../subject/working-tree.ts';
import { openSnapshotObjects } from '../../subject/workspace/stored-tree.ts';
import type { Phase } from './plan/parse.ts';
import type { PhaseState } from './state.ts';

/** What a step reports while it works, and how it is stopped. */
export interface StepObserver {
  signal?: AbortSignal;
  onActivity?: (activity: string) => void;
}

export function folderOf({ worktree, root }: PhaseState): string {
  return worktree?.folder ?? root;
}

/** Git over the user's objects and council's own, where the frozen trees are. */
export function openFrozen({ folders }: RunContext): Promise<SealedGit> {
  const { root, env } = openSnapshotObjects(folders);
  return sealGit(root, env);
}

/** The work as it stands, as a commit. The user's checkout, index and refs stay as they are. */
export async function commitWorkSoFar(state: PhaseState, context: RunContext, message: string): Promise<string> {
  if (state.worktree) return commitWork(state.worktree, message, { ...context, run: state.id });
  return commitFrozen((await freezeTree(context)).tree, context, message);
}

export function freezeTree({ folders, project: { config } }: RunContext): Promise<FrozenTree> {
  return withIndexCopy(openSnapshotObjects(folders), (copy) => freezeCheckout(copy, { folders, config }, false));
}

export async function commitFrozen(tree: string, context: RunContext, message: string): Promise<string> {
  const git = await openFrozen(context);
  const head = await git.attempt(['rev-parse', '--verify', '-q', 'HEAD']);
  return commitTree(git, tree, head ? [head] : [], message);
}

/** The real change since `base`: committed, staged, unstaged and untracked, or all that a worktree has committed. */
export async function freezeWork(
  state: PhaseState,
  base: string,
  description: string,
  context: RunContext,
): Promise<Subject> {
  const { folders, project } = context;
  if (state.worktree) return freezeCommits(base, await headOf(state.worktree), description, context);
  const target = await resolveTarget({ kind: 'uncommitted' }, folders);
  const range = target.range && { ...target.range, base, description, hasFrozenBase: true };
  return freezeSubject({ ...target, range }, { folders, config: project.config });
}

/** Git where the work is done. */
export function openWork({ worktree, root }: PhaseState): Promise<SealedGit> {
  return worktree ? openGit(worktree) : sealGit(root);
}

/** The phase's own commands, then the project's `done_when`. */
export function checksOf(state: PhaseState, phase: Phase, { project }: RunContext, observer: StepObserver): WorkChecks {
  const { setup, done_when: doneWhen } = project.config;
  const commands = [...new Set([...phase.verification, ...doneWhen])];
  if (commands.length > 0 && state.trusted !== digestCommands(project.config)) project.requireTrust({ commands: true });
  const { signal = new AbortController().signal, onActivity } = observer;
  return { commands, setup, signal, onActivity, listsWrites: true };
}

export function digestCommands({ setup, done_when: doneWhen }: Config): string {
  return digest([setup, doneWhen]);
}

export function requireUninterrupted(signal?: AbortSignal): void {
  if (signal?.aborted) throw new CouncilError('The step was interrupted.', 'Run it again.', EXIT.interrupted);
}
