import { execFileSync } from 'node:child_process';
import { commitWork } from '../../src/builders/commit.ts';
import { createWorktree } from '../../src/builders/create.ts';
import { realWorld } from '../../src/common/world.ts';
import { freezeRepo } from '../support/frozen.ts';
import { writeFiles } from '../support/repo.ts';

/** A builder's worktree on the repository as it stands, as another process would read it back. */
export async function startBuilder(repo, { setup = null, ...more } = {}) {
  const frozen = await freezeRepo(repo, { setup });
  const request = { ...frozen, name: 'impl', signal: new AbortController().signal, ...more };
  const worktree = JSON.parse(JSON.stringify(await createWorktree(request)));
  const context = { folders: frozen.folders, world: realWorld, run: 'run-1' };
  return {
    request,
    worktree,
    context,
    write: (files) => writeFiles(worktree.folder, files),
    git: (...args) => execFileSync('git', args, { cwd: worktree.folder, encoding: 'utf8', stdio: 'pipe' }).trim(),
    commit: (files) => {
      writeFiles(worktree.folder, files);
      return commitWork(worktree, 'Build', context);
    },
  };
}
