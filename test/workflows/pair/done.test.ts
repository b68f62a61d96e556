import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readAudit } from '../../../src/record/audit/audit.ts';
import { collapsePair } from '../../../src/workflows/pair/collapse.ts';
import { closeSeat } from '../../../src/workflows/pair/done.ts';
import { writeFiles } from '../../support/repo.ts';
import { SOUND, seatPair } from './support.ts';

test('done stops at whatever it could lose, and finishes once the way is clear', async () => {
  const { repo, context, finish } = await seatPair({ review: { $fail: 'quota' } });
  const { seats, head } = await finish();
  const { worktree, branch } = seats[0];
  const stops = async (request, message, remedy) => {
    const before = repo.git('rev-parse', 'HEAD');
    const error = await closeSeat(context, null, 'impl', request).catch((thrown) => thrown);
    expect([error.message, error.remedy]).toEqual([expect.stringContaining(message), expect.stringContaining(remedy)]);
    expect([repo.git('rev-parse', 'HEAD'), repo.git('rev-parse', branch), existsSync(worktree)]).toEqual([
      before,
      head,
      true,
    ]);
  };
  const anyway = { override: 'I read it myself.' };

  await stops({}, 'has not ended', 'collapse --with-seats');
  await collapsePair(context, null, { withSeats: true });
  await stops({}, 'has not passed', '--override');
  await stops({ merge: false }, 'not merged', '--keep-branch');

  writeFiles(worktree, { 'draft.js': '// mine\n' });
  await stops(anyway, 'draft.js', worktree);
  writeFiles(worktree, { 'draft.js': null });

  repo.write({ 'README.md': 'Edited\n' });
  await stops(anyway, 'README.md', 'Commit or stash');
  repo.commit({ 'sum.js': 'export const sum = 0;\n' });
  await stops(anyway, 'conflict with yours in sum.js', 'git apply --3way');
  repo.commit({ 'sum.js': null });

  const done = await closeSeat(context, null, 'impl', anyway);
  expect(done).toMatchObject({ merged: repo.git('rev-parse', 'HEAD'), kept_branch: null });
  expect([repo.read('sum.js'), repo.read('README.md'), existsSync(worktree)]).toEqual([SOUND, 'Edited\n', false]);
  expect(await closeSeat(context, null, 'impl')).toEqual(done);
  expect((await readAudit(context.folders)).at(-1)).toMatchObject({ action: 'pair-merge', ...anyway });
  expect((await closeSeat(context, null, 'review', { keepBranch: true })).kept_branch).toBe(seats[1].branch);
});
