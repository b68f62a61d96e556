import { existsSync } from 'node:fs';
import { listChanged, readChanges } from '../../builders/changes.ts';
import { mergeWork } from '../../builders/deliver.ts';
import { removeWorktree } from '../../builders/remove.ts';
import { sealGit } from '../../builders/sealed-git.ts';
import { tipOf, type Worktree } from '../../builders/worktree.ts';
import { CouncilError, EXIT } from '../../common/errors.ts';
import { count, oneLine } from '../../common/text.ts';
import { splitFields, tryGit } from '../../git/run.ts';
import { appendAudit } from '../../record/audit/audit.ts';
import type { RecordSite } from '../../record/journal.ts';
import { hasEnded } from './agenda.ts';
import type { SeatName } from './events.ts';
import { readWords } from './messages.ts';
import { judgePair } from './outcome.ts';
import { headOfSeat } from './result.ts';
import type { PairState } from './state.ts';
import { changePair, readPair } from './store.ts';

export interface CloseSeatRequest {
  /** False removes the worktree only if its commits are merged already, or `keepBranch` holds them. */
  merge?: boolean;
  keepBranch?: boolean;
  /** The user's reason for merging work that did not pass. */
  override?: string;
}

export interface ClosedSeat {
  run: string;
  seat: SeatName;
  head: string;
  /** The head of the user's branch after the merge. */
  merged: string | null;
  kept_branch: string | null;
}

/** Merges a seat's branch and removes its worktree. Whatever stops it, nothing is lost, and it can be run again. */
export async function closeSeat(
  site: RecordSite,
  run: string | null,
  seat: SeatName,
  { keepBranch = false, merge = !keepBranch, override }: CloseSeatRequest = {},
): Promise<ClosedSeat> {
  let state = readPair(site.folders, run);
  const { id } = state;
  const { worktree, closedAt, merged } = state.seats[seat];
  const head = await headOfSeat(state, seat);
  if (!closedAt) {
    const why = whyNotClose(state, seat);
    if (why) throw new CouncilError(why, 'Let it finish, or end it: council pair collapse --with-seats --reason "why"');
    await requireCommitted(worktree, seat);
    if (merged?.head !== head && (await holdsWork(worktree, head))) {
      if (merge) {
        const into = await mergeSeat(site, state, seat, head, override);
        await changePair(site, id, () => [{ type: 'merged', seat, head, into }]);
      } else if (!keepBranch) await requireMergedElsewhere(worktree, seat, head);
    }
    await removeWorktree(worktree, { keepBranch });
    state = await changePair(site, id, () => [{ type: 'harvested', seat, head }]);
  }
  const isKept = (await tryGit(worktree.root, ['rev-parse', '--verify', '-q', tipOf(worktree)])) !== null;
  const into = state.seats[seat].merged?.into ?? null;
  return { run: id, seat, head, merged: into, kept_branch: isKept ? worktree.branch : null };
}

export function whyNotClose({ seats }: PairState, seat: SeatName): string | null {
  if (seats[seat].closedAt) return `The seat ${seat} is closed already.`;
  return hasEnded(seats[seat]) ? null : `The seat ${seat} has not ended.`;
}

async function mergeSeat(
  site: RecordSite,
  state: PairState,
  seat: SeatName,
  head: string,
  override?: string,
): Promise<string> {
  const { worktree } = state.seats[seat];
  const { outcome, reasons } = judgePair(state, head);
  const isUnpassed = seat === 'impl' && outcome !== 'pass';
  if (isUnpassed && override === undefined) {
    throw new CouncilError(
      `The work on ${worktree.branch} has not passed, so nothing was merged. ${reasons.join(' ')}`,
      `Go on with \`council pair continue ${state.id}\`, set it aside with --keep-branch, or merge it with --override "why".`,
      EXIT.fail,
    );
  }
  const reason = isUnpassed ? await readWords(override ?? '', 'reason') : null;
  if (!existsSync(worktree.gitDir)) {
    throw new CouncilError(
      `Git no longer knows the worktree of ${seat}.`,
      `Run \`git merge ${worktree.branch}\` yourself, then this command with --no-merge.`,
      EXIT.fail,
    );
  }
  await requireCleanCheckout(worktree.root);
  const message = `${seat === 'impl' ? 'Merge' : 'Add the review of'}: ${oneLine(state.task, 50)}`;
  const into = await mergeWork(worktree, head, message, { ...site, run: state.id });
  await appendAudit(
    site.folders,
    { action: 'pair-merge', run: state.id, seat, head, outcome, override: reason },
    site.world,
  );
  return into;
}

async function holdsWork({ root, start }: Worktree, head: string): Promise<boolean> {
  const checkout = await sealGit(root);
  if ((await checkout.run(['merge-base', '--is-ancestor', head, 'HEAD'])).ok) return false;
  return (await listChanged(checkout, start, head)).length > 0;
}

async function requireCommitted(worktree: Worktree, seat: SeatName): Promise<void> {
  if (!existsSync(worktree.folder)) return;
  const { files } = await readChanges(worktree, tipOf(worktree));
  if (files.length === 0) return;
  throw new CouncilError(
    `The worktree of ${seat} holds ${named(files.map(({ path }) => path))}, so nothing was merged or removed.`,
    `Commit or undo the changes in ${worktree.folder}, and run again.`,
    EXIT.fail,
  );
}

async function requireCleanCheckout(root: string): Promise<void> {
  const status = await tryGit(root, ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=no']);
  const paths = splitFields(status ?? '').map((entry) => entry.slice(3));
  if (paths.length === 0) return;
  throw new CouncilError(
    `Your checkout holds ${named(paths)}, so nothing was merged or removed.`,
    'Commit or stash them, and run again.',
    EXIT.fail,
  );
}

async function requireMergedElsewhere({ root, branch }: Worktree, seat: SeatName, head: string): Promise<void> {
  const holders = await tryGit(root, ['branch', '--format=%(refname:short)', '--contains', head]);
  if (holders?.split('\n').some((name) => name !== '' && name !== branch)) return;
  throw new CouncilError(
    `The branch ${branch} holds commits that are not merged, so nothing was removed.`,
    `Merge them with \`council pair done ${seat}\`, or add --keep-branch to remove the worktree alone.`,
    EXIT.fail,
  );
}

function named(paths: string[]): string {
  return `${count(paths.length, 'uncommitted file')} (${oneLine(paths.join(', '), 160)})`;
}
