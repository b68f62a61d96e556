import { listChanged } from '../../builders/changes.ts';
import { mergeTrees } from '../../builders/merge-trees.ts';
import { commitTree, treeOf } from '../../builders/sealed-git.ts';
import { openGit, tipOf, type Worktree } from '../../builders/worktree.ts';
import { guardCommit } from '../../builders/write-guard.ts';
import { CouncilError } from '../../common/errors.ts';
import type { RunContext } from '../../engine/context.ts';
import { workerOf } from '../../record/runs.ts';
import { collapsePair } from './collapse.ts';
import type { Inheritance } from './events.ts';
import { headOfSeat } from './result.ts';
import { type PairRequest, startPair } from './start.ts';
import type { PairState } from './state.ts';
import { readPair } from './store.ts';

/** A new pair on the old one's task, which `task` adds to. It gets the old one's commits and open findings, and no message. */
export async function continuePair(
  context: RunContext,
  run: string | null,
  request: Partial<PairRequest>,
): Promise<string> {
  const old = readPair(context.folders, run);
  const driver = workerOf(context.folders, old.id);
  if (driver !== null) {
    throw new CouncilError(
      `Pair ${old.id} is still at work, in process ${driver}.`,
      'Let it finish, or end it: council pair collapse --with-seats --reason "why"',
    );
  }
  const id = await startPair(
    context,
    {
      task: [old.task, request.task ?? []].flat().join('\n\n'),
      impl: request.impl ?? old.seats.impl.participant,
      review: request.review ?? old.seats.review.participant,
      maxRounds: request.maxRounds ?? old.maxRounds,
    },
    (worktree) => inherit(context, old, worktree),
  );
  await collapsePair(context, old.id, { withSeats: true, reason: `Continued as ${id}.`, kind: 'superseded' });
  return id;
}

async function inherit(context: RunContext, old: PairState, worktree: Worktree): Promise<Inheritance> {
  const { worktree: before, merged } = old.seats.impl;
  const [git, head] = await Promise.all([openGit(worktree), headOfSeat(old, 'impl')]);
  const holds = async (commit: string): Promise<boolean> =>
    (await git.run(['merge-base', '--is-ancestor', commit, worktree.start])).ok;
  const files = (await listChanged(git, before.start, head)).map(({ path }) => path);
  const facts = {
    run: old.id,
    files,
    itemsDone: old.rounds.at(-1)?.itemsDone ?? [],
    findings: old.verdicts.at(-1)?.findings ?? old.earlier?.findings ?? [],
  };
  if (files.length === 0) return { ...facts, work: 'none' };
  if (await holds(merged?.head === head ? merged.into : head)) return { ...facts, work: 'merged' };

  const joined = await mergeTrees(git, [before.start, worktree.start, head]);
  if (!('tree' in joined)) return { ...facts, work: 'conflict' };
  if (joined.tree === (await treeOf(git, worktree.start))) return { ...facts, work: 'merged' };
  // A pair that began on uncommitted work has that in its history, where it must stay.
  const parents = (await holds(before.start)) ? [worktree.start, head] : [worktree.start];
  const commit = await commitTree(git, joined.tree, parents, 'Carry over the unmerged work');
  await guardCommit(worktree, commit, { ...context, run: old.id });
  await git.text(['read-tree', '--reset', '-u', commit]);
  await git.text(['update-ref', tipOf(worktree), commit]);
  return { ...facts, work: 'carried' };
}
