import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { council } from '../../support/cli.ts';
import { createRepo, tempFolder } from '../../support/repo.ts';
import { opinion, scriptedSeats } from '../../support/seats.ts';

const source = (value) => `module.exports = require('pad')(${value});\n`;
const FINDING = {
  severity: 'high',
  dimension: 'correctness',
  title: 'The value is wrong',
  detail: 'It should be three.',
  file: 'index.js',
  line: 1,
  quote: source(2).trim(),
};

/** A project whose test needs an ignored node_modules, with a commit to review and an edit on top. */
function project(config, scripts = {}) {
  const repo = createRepo({ '.gitignore': 'node_modules\n.env\n', 'index.js': source(1) });
  repo.write({ 'node_modules/pad/index.js': 'module.exports = String', 'index.js': source(2) });
  repo.git('commit', '-am', 'Change the value');
  repo.write({ 'notes.txt': 'later' });
  const seats = scriptedSeats({ a: { default: opinion() }, b: { default: opinion() }, ...scripts }, config);
  const run = (...args) => council([...args, ...seats.args, '--format', 'json'], { cwd: repo.root });
  return { repo, seats, run };
}

test('a commit and a fix are checked with the installed dependencies, without `setup`', async () => {
  const fixed = { summary: 'Done.', $write: { 'index.js': source(3) } };
  const scripts = {
    a: { opinion: [opinion([FINDING]), opinion()], default: { summary: 'No more.' } },
    maker: { default: fixed },
  };
  const { run } = project({ done_when: ['node index.js'], members: ['a', 'b'], builder: 'maker' }, scripts);
  const passed = expect.arrayContaining([expect.objectContaining({ name: 'node index.js', state: 'passed' })]);
  expect(JSON.parse((await run('--commit', 'HEAD')).stdout).checks).toEqual(passed);
  const { patch, review } = JSON.parse((await run('fix')).stdout);
  expect(review.checks).toEqual(passed);
  expect(JSON.stringify(patch)).not.toContain('node_modules');
});

test('a check that needs an ignored file is inconclusive on a commit, and says what to do', async () => {
  const { repo, run } = project({ done_when: ['test -f .env'] });
  repo.write({ '.env': 'A=1' });
  const { exitCode, stdout } = await run('--commit', 'HEAD');
  expect([exitCode, JSON.parse(stdout).findings]).toEqual([3, []]);
  expect(stdout).toMatch(/was not run: It passes in your checkout[^"]*lacks \.env\. Have `setup`/);
});

test('`runs prune` removes the trees of a review and a fix that were killed during `setup`', async () => {
  const hold = join(tempFolder(), 'hold');
  // The first tree is the one in which `fix` tries the checks.
  const setup = `test -f ${hold}.1 || { : > ${hold}.1; exit; }; echo "$PWD" > ${hold}; sleep 60`;
  const config = { done_when: ['true'], setup, members: ['a', 'b'], builder: 'b' };
  const { repo, run } = project(config, {
    a: { opinion: opinion([{ ...FINDING, file: 'notes.txt', quote: 'later' }]) },
  });
  let last = '';
  const killInSetup = async (...args) => {
    const command = run(...args);
    const read = () => (existsSync(hold) ? readFileSync(hold, 'utf8').trim() : '') || last;
    await expect.poll(read, { timeout: 30_000 }).not.toBe(last);
    command.kill('SIGKILL');
    await command;
    last = read();
    return last;
  };
  await run('--uncommitted');
  const builders = await killInSetup('fix');
  const checks = await killInSetup('--commit', 'HEAD');
  await expect.poll(() => existsSync(checks), { timeout: 10_000 }).toBe(false);
  expect(repo.git('worktree', 'list').split('\n')).toHaveLength(3);
  expect((await run('runs', 'prune')).exitCode).toBe(0);
  expect([existsSync(builders), repo.git('worktree', 'list').split('\n').length]).toEqual([false, 1]);
});
