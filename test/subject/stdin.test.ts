import { execa } from 'execa';
import { expect, test } from 'vitest';
import { BUILT_COMMAND } from '../support/cli.ts';
import { createRepo } from '../support/repo.ts';
import { opinion, scriptedSeats } from '../support/seats.ts';

test.each([
  ['a shell pipe is the subject', 'git diff | "$@"', ['a.js']],
  ['an input that stays open and silent is not waited for', 'exec "$@"', ['a.js', 'untracked.js']],
])('%s', async (_, script, paths) => {
  const repo = createRepo({ 'a.js': 'one\n' }).write({ 'a.js': 'two\n', 'untracked.js': 'new\n' });
  const command = [
    process.execPath,
    BUILT_COMMAND,
    '--dry-run',
    ...scriptedSeats({ one: { default: opinion() } }).args,
  ];
  const { stdout } = await execa('sh', ['-c', script, 'sh', ...command], { cwd: repo.root });
  expect(stdout.match(/\w+\.js\b/g)).toEqual(paths);
});
