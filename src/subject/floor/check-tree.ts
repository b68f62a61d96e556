import { messageOf } from '../../common/errors.ts';
import type { Folders } from '../../config/folders.ts';
import { findCommit } from '../../git/revisions.ts';
import { git } from '../../git/run.ts';
import { findInstalled } from '../checkout/dependencies.ts';
import type { TreeAtHead } from '../workspace/checkout.ts';
import { openSnapshotObjects } from '../workspace/stored-tree.ts';
import type { CheckOrder, CommandOutcome } from './check-order.ts';
import { noneRun, runInFreshTree } from './check-order.ts';
import { explainFailures } from './explain-failures.ts';

/**
 * Runs the commands in turn in one fresh tree of a commit or a frozen tree, with dependencies and after `setup`. It
 * gives an outcome for each, and never rejects. Only `failed` speaks against the code.
 */
export async function checkTree(on: string | TreeAtHead | null, order: CheckOrder): Promise<CommandOutcome[]> {
  if (order.commands.length === 0) return [];
  try {
    if (on === null)
      throw new Error('This subject has no tree. Review a change, or a patch that fits this repository.');
    const tree = typeof on === 'string' ? await treeOfCommit(on, order.folders) : on;
    const installed = await findInstalled(openSnapshotObjects(order.folders).root);
    const run = await runInFreshTree(tree, installed, order);
    const { outcomes } = run;
    if (order.signal.aborted || outcomes.every(({ state }) => state === 'passed')) return outcomes;
    // A failure stands unless something is shown to excuse it.
    return await explainFailures(run, tree, installed, order).catch(() => outcomes);
  } catch (error) {
    const remedy = 'Mend what follows, and run again.';
    return noneRun(order, { cause: 'no_tree', reason: 'No tree could be made for it.', remedy }, messageOf(error));
  }
}

async function treeOfCommit(commit: string, folders: Folders): Promise<TreeAtHead> {
  const store = openSnapshotObjects(folders);
  const tree = await git(store.root, ['rev-parse', '--verify', '--end-of-options', `${commit}^{tree}`], {
    env: store.env,
  });
  // A commit of frozen work is in council's store alone, where a worktree's HEAD cannot point.
  return { tree, head: (await findCommit(store, commit)) ?? (await findCommit(store, 'HEAD')) };
}
