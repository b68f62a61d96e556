import { applyWork, mergeWork } from '../../builders/deliver.ts';
import { removeWorktree } from '../../builders/remove.ts';
import { tipOf } from '../../builders/worktree.ts';
import { CouncilError } from '../../common/errors.ts';
import { count } from '../../common/text.ts';
import type { RunContext } from '../../engine/context.ts';
import { tryGit } from '../../git/run.ts';
import { whoActs } from '../../record/identity.ts';
import { maskSecrets } from '../../subject/secrets/scan.ts';
import { awaitsDelivery, type StatusResult, statusResult } from './results.ts';
import { type LockedPhaseRun, type RunChoice, withPhaseLock } from './store.ts';

export interface CloseOptions extends RunChoice {
  reason?: string;
  /** The user's word on a builder seat's work. Without one, it stays in its worktree. */
  work?: 'apply' | 'merge' | 'discard';
}

/** Ends the run. Repeating it finishes whatever a killed one left, and can still deliver the work. */
export function closePhases(context: RunContext, options: CloseOptions = {}): Promise<StatusResult> {
  return withPhaseLock(context, options, async (locked) => {
    const { work } = options;
    const notes = work === 'apply' || work === 'merge' ? [await deliver(locked, work, context)] : [];
    const { state } = locked;
    const unfinished = state.plan.phases.filter(({ id }) => !state.progress[id]?.done).map(({ id }) => id);
    if (!state.closed) {
      const reason = options.reason ? await maskSecrets(options.reason) : null;
      const audit = { by: await whoActs(context.folders), reason, unfinished, on_hold: state.hold !== null };
      await locked.record({ type: 'closed', reason }, { action: 'phase_close', ...audit });
    }
    if (unfinished.length > 0) notes.push(`Closed without passing: ${unfinished.join(', ')}.`);
    notes.push(...(await tidy(locked, work === 'discard')));
    return statusResult(locked.state, notes);
  });
}

/** Only what got through the gate reaches the user. */
async function deliver(locked: LockedPhaseRun, how: 'apply' | 'merge', context: RunContext): Promise<string> {
  const { worktree, approved, id, plan } = locked.state;
  if (!worktree || !approved || !awaitsDelivery(locked.state)) return 'No work that passed is waiting.';
  const audit = { ...context, run: id };
  const note =
    how === 'apply'
      ? `Applied to your checkout, uncommitted: ${count((await applyWork(worktree, approved, audit)).length, 'file')}.`
      : `Merged into your branch at ${(await mergeWork(worktree, approved, plan.title, audit)).slice(0, 12)}.`;
  await locked.record({ type: 'delivered', head: approved }, { action: 'phase_deliver', how, head: approved });
  return note;
}

async function tidy(locked: LockedPhaseRun, discard: boolean): Promise<string[]> {
  const { worktree } = locked.state;
  if (!worktree) return [];
  try {
    await removeWorktree(worktree, { discard });
  } catch (error) {
    if (!(error instanceof CouncilError)) throw error;
    return [`${error.message} \`council phase close --discard\` throws it away.`];
  }
  await locked.record({ type: 'moved', worktree: null });
  const isLeft = await tryGit(worktree.root, ['rev-parse', '--verify', '-q', tipOf(worktree)]);
  return isLeft ? [`The builder's commits stay on the branch ${worktree.branch}.`] : [];
}
