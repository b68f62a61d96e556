import { expect, test } from 'vitest';
import { findFolders } from '../../src/config/folders.ts';
import { readRun } from '../../src/engine/store/store.ts';
import { gateCommit } from '../../src/hooks/commit.ts';
import { gateStop } from '../../src/hooks/stop.ts';
import { QUERY } from '../support/council.ts';
import { fakeSeatRegistry } from '../support/fake-seats.ts';
import { createRepo, repoAt, tempFolder } from '../support/repo.ts';
import { BLOCK, PASS, source } from './support.ts';

const shared = (top, bottom) => ({ 'shared.js': `${top}\n${'keep();\n'.repeat(12)}${bottom}\n` });

/** A worktree on `work`, whose first line of shared.js conflicts with main's. Main also changes the last line, and adds a file. */
async function diverged(rail = PASS) {
  const main = createRepo(shared('start();', 'end();'));
  const repo = repoAt(tempFolder());
  main.git('worktree', 'add', '-q', '-b', 'work', repo.root);
  repo.commit({ ...shared('mine();', 'end();'), 'mine.js': 'ours();\n' });
  main.commit({ ...shared('theirs();', 'theirEnd();'), 'theirs.js': 'brought();\n' });
  const seatRegistry = fakeSeatRegistry({ claude: { rail }, codex: { rail } });
  const options = { folders: await findFolders(repo.root), seatRegistry };
  const added = () =>
    readRun(options.folders, null).state.subject.files.flatMap(({ path, hunks }) =>
      hunks.flatMap(({ lines }) => lines.filter((line) => line[0] === '+').map((line) => `${path} ${line}`)),
    );
  return { main, repo, seatRegistry, options, added, commit: () => gateCommit(options, { write() {} }) };
}

test.each(['merge main', 'merge --squash main', 'cherry-pick main', 'rebase main'])(
  'after a conflict in `git %s`, only what was written by hand is reviewed, and it can block',
  async (command) => {
    const { repo, commit, added } = await diverged(BLOCK);
    expect(() => repo.git(...command.split(' '))).toThrow();
    repo.write({ ...shared('both();', 'theirEnd();'), ...source(), 'theirs.js': 'brought();\nslipped();\n' });
    repo.git('add', '-A');
    expect(await commit()).toBe(true);
    expect(added().filter((line) => !line.startsWith('src/'))).toEqual(['shared.js +both();', 'theirs.js +slipped();']);
    expect(added().join()).toContain(QUERY);

    repo.git('commit', '-qm', 'Finish');
    repo.write(shared('theirs();', 'theirEnd();')).git('add', '-A');
    await commit();
    expect(added()).toEqual(['shared.js +theirs();']);
  },
);

test('a merge with nothing of its own asks no seat, at a commit or at a stop', async () => {
  const { repo, commit, options, seatRegistry } = await diverged(BLOCK);
  expect(() => repo.git('merge', 'main')).toThrow();
  repo.git('checkout', '--theirs', 'shared.js');
  expect(await gateStop({ session: 's', isRepeat: false }, options)).toEqual({});
  repo.git('add', '-A');
  expect(await commit()).toBe(false);
  expect(seatRegistry.calls).toEqual([]);
});

test('of a merge of several branches, the files that equal none are reviewed', async () => {
  const { main, repo, commit, added } = await diverged();
  for (const name of ['one', 'two']) {
    main.git('checkout', '-qb', name, 'main~');
    main.commit({ [`${name}.js`]: 'run();\n' });
  }
  repo.git('merge', '--no-commit', 'one', 'two');
  repo.write({ 'own.js': 'own();\n' }).git('add', '-A');
  await commit();
  expect(added()).toEqual(['own.js +own();']);
});

test("a squash of a branch other than the base is the user's own work", async () => {
  const { main, repo, commit, added } = await diverged();
  main.git('checkout', '-qb', 'feature', 'work');
  main.commit({ 'feature.js': 'run();\n' });
  repo.git('merge', '--squash', 'feature');
  await commit();
  expect(added()).toEqual(['feature.js +run();']);
});
