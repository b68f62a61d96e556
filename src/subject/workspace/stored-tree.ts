import { CouncilError } from '../../common/errors.ts';
import type { Folders } from '../../config/folders.ts';
import { type ObjectStore, openObjects } from '../../git/objects.ts';

/** The objects of a snapshot, which may have been frozen by an earlier run or in another worktree. */
export function openSnapshotObjects({ repository, stateFolder }: Folders): ObjectStore {
  if (!repository)
    throw new CouncilError('This subject belongs to a repository.', 'Run council inside that repository.');
  return openObjects(repository, stateFolder);
}

export function snapshotGone(): CouncilError {
  return new CouncilError(
    "The reviewed files are no longer stored: git has pruned their commits, or council's state was cleared.",
    'Start a new review.',
  );
}
