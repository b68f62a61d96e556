import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { INJECTION, pullRequest, serve } from '../hosts/support.ts';
import { lacksSandbox } from '../proof/support.ts';
import { BUILT_COMMAND } from '../support/cli.ts';
import { docsCommands } from '../support/docs.ts';
import { mockGitHub } from '../support/github.ts';
import { tempFolder } from '../support/repo.ts';
import { opinion, scriptedSeats } from '../support/seats.ts';

const TOUR = docsCommands('tour.md');
// test/install runs the README's npm commands on a fresh clone.
const README = docsCommands('../README.md').filter(({ line }) => !['npm start', 'npm test'].includes(line));

function shell(line, cwd, env = {}) {
  const script = `council() { "${process.execPath}" "${BUILT_COMMAND}" "$@"; }; ${line}`;
  return execa('sh', ['-c', script], { cwd, env, stdin: 'ignore', reject: false });
}

test.skipIf(lacksSandbox)("the tour's demo prints what the tour shows", async () => {
  let cwd = tempFolder();
  for (const { line, shown } of TOUR.filter(({ language }) => language === 'console')) {
    const { stdout, stderr, exitCode } = await shell(line, cwd);
    expect(exitCode, stderr).toBe(0);
    expect(stdout.split('\n').filter((one) => shown.includes(one))).toEqual(shown);
    if (line.startsWith('cd ')) cwd = join(cwd, line.slice(3));
  }
});

test('the commands of the README and the tour take a branch to a gated pull request', async () => {
  const repo = pullRequest();
  const github = await serve(mockGitHub, repo);
  const { file } = scriptedSeats({ a: { opinion: opinion([INJECTION]) }, chair: {} });
  const env = { COUNCIL_HOME: tempFolder() };
  writeFileSync(join(env.COUNCIL_HOME, 'config.json'), readFileSync(file));
  const lines = [...README, ...TOUR.filter(({ language }) => language === 'sh')].map(({ line }) => line);
  for (const line of new Set(lines)) {
    const { stdout, stderr, exitCode } = await shell(line, repo.root, env);
    expect(exitCode, stdout + stderr).toBe(line === 'council --mode ci' ? 1 : 0);
  }
  expect(github.comments).toMatchObject([{ body: expect.stringContaining(INJECTION.title) }]);
  expect(repo.read('.github/workflows/council.yml')).toContain('pull_request');
});
