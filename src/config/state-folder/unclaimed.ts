// Version 0.1.0 named a state folder for its repository's path, and wrote down no owner. Its runs may still tell.
import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { parseJson } from '../../common/json.ts';
import { openObjects } from '../../git/objects.ts';
import type { Repository } from '../../git/repository.ts';
import { tryGit } from '../../git/run.ts';
import { compareTrees } from '../../git/trees.ts';
import { existedAt, isOnAnotherDisk, reflogOf, stateName } from './git-folder.ts';
import { listFolder, readOrEmpty, worktreesIn } from './moves.ts';

const MOST_RUNS = 10;
const MOST_FILES = 20;
const objectId = z.string().regex(/^[0-9a-f]{40,64}$/);
const startSchema = z.object({
  at: z.number(),
  subject: z.object({ snapshot: z.object({ root: z.string(), head: objectId, tree: objectId }) }),
});

/** The git folder that this state folder was made for, if that has gone and this repository is shown to be it. */
export async function findFormerPlace(stateFolder: string, repository: Repository): Promise<string | null> {
  const { commonDir } = repository;
  // A copy has all that the original had, so only the original's age, or a change of disk, tells them apart.
  const couldBe = (root: string, time: number): boolean => {
    const former = `${root}/.git`;
    if (stateName(former) !== basename(stateFolder) || existedAt(former, time)) return false;
    return existedAt(commonDir, time) || isOnAnotherDisk(commonDir, former);
  };

  for (const { root, folder, gitDir, file } of worktreesIn(stateFolder)) {
    const isRegistered = readOrEmpty(join(commonDir, 'worktrees', basename(gitDir), 'gitdir')).includes(folder);
    if (isRegistered && couldBe(root, statSync(file).mtimeMs)) return `${root}/.git`;
  }
  const runs = join(stateFolder, 'runs');
  for (const id of listFolder(runs).sort().reverse().slice(0, MOST_RUNS)) {
    const [, first = ''] = readOrEmpty(join(runs, id, 'review.jsonl')).split('\n', 2);
    const start = startSchema.safeParse(parseJson(first)).data;
    if (!start) continue;
    const { root, head, tree } = start.subject.snapshot;
    if (stateName(`${root}/.git`) === basename(stateFolder) && existedAt(`${root}/.git`, start.at)) return null;
    if (!couldBe(root, start.at)) continue;
    if (wasCommittedIn(repository, head) || (await holdsUncommitted(repository, stateFolder, head, tree)))
      return `${root}/.git`;
  }
  return null;
}

/** Any clone may hold the commit, but only one made it. */
function wasCommittedIn({ gitDir }: Repository, commit: string): boolean {
  return reflogOf(gitDir).some((line) => line.split(' ')[1] === commit && line.includes('\tcommit'));
}

/** Whether a file holds work that the run froze while it was uncommitted, and still is. */
async function holdsUncommitted(repository: Repository, state: string, head: string, tree: string): Promise<boolean> {
  const { root } = repository;
  const changes = await compareTrees(openObjects(repository, state), head, tree).catch(() => []);
  for (const { path, after } of changes.slice(0, MOST_FILES)) {
    const isSame = after && (await tryGit(root, ['hash-object', '--no-filters', '--', path])) === after.id;
    if (isSame && (await tryGit(root, ['rev-parse', '--verify', '-q', `HEAD:${path}`])) !== after.id) return true;
  }
  return false;
}
