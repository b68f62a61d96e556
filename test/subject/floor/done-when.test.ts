import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { runCheckCommand } from '../../../src/subject/floor/check-command.ts';
import { runDoneWhen } from '../../../src/subject/floor/done-when.ts';
import { freezeRepo } from '../../support/frozen.ts';
import { createRepo, tempFolder } from '../../support/repo.ts';

const { signal } = new AbortController();
const run = (command, more) => runCheckCommand({ command, folder: tempFolder(), timeout: 30, signal, ...more });

beforeEach(() => void vi.stubEnv('PATH', `${process.env.PATH}:/usr/bin:/bin`));
afterEach(() => vi.unstubAllEnvs());

describe('a check command', () => {
  it.each([
    ['echo fine', 'passed', 'fine'],
    ['cat; echo broken >&2; exit 4', 'failed', 'broken\nIt exited with code 4.'],
    ['no-such-program', 'not_run', 'exited with code 127'],
  ])('`%s` is %s', async (command, state, output) => {
    expect(await run(command)).toMatchObject({ state, output: expect.stringContaining(output) });
  });

  it('says nothing about the code when it is cut short', async () => {
    expect(await run('sleep 60', { timeout: 0.05 })).toEqual({
      state: 'not_run',
      output: expect.stringContaining('within'),
    });
    expect(await run('sleep 60', { signal: AbortSignal.timeout(50) })).toMatchObject({ state: 'not_run' });
  });

  it("gets the user's environment without keys and git's location", async () => {
    const hidden = ['OPENAI_API_KEY', 'GITHUB_TOKEN', 'CI_JOB_TOKEN', 'COUNCIL_AUDIT_KEY', 'GIT_DIR', 'MY_MODEL'];
    for (const name of [...hidden, 'DATABASE_URL']) vi.stubEnv(name, 'set');
    const { output } = await run('env', { withheld: ['MY_MODEL'] });
    expect([...hidden, 'DATABASE_URL'].filter((name) => output.includes(`${name}=`))).toEqual(['DATABASE_URL']);
  });

  it('keeps the end of its output, masked and plain', async () => {
    vi.stubEnv('SHOP_TOKEN', 'made-up-value-4711');
    const { output } = await run(`printf '%0200000d\\n\\033[31msaw %s' 0 "$SHOP_TOKEN"`);
    expect(output).toMatch(/^\[earlier output left out]\n0{3000,4000}\nsaw \[MASKED]$/);
  });
});

describe('done_when', () => {
  async function prepare() {
    const repo = createRepo({ 'a.txt': 'old', '.gitignore': 'installed\n' });
    repo.write({ 'a.txt': 'reviewed', 'new.txt': 'new', installed: 'checkout' });
    const { subject, folders, project } = await freezeRepo(repo);
    const options = { subject, folders, signal, config: project.config, setup: 'printf worktree > installed' };
    return { repo, subject, check: (more) => runDoneWhen({ ...options, commands: ['cat a.txt installed'], ...more }) };
  }

  it('runs in the checkout until the user edits it, then on the frozen tree after setup', async () => {
    const { repo, check } = await prepare();
    expect(await check()).toMatchObject([{ state: 'passed', detail: 'reviewedcheckout' }]);
    repo.write({ 'a.txt': 'edited since' });
    expect(await check()).toMatchObject([{ state: 'passed', detail: 'reviewedworktree' }]);
    expect(await check({ setup: 'exit 1' })).toMatchObject([{ state: 'not_run', hits: [] }]);
    expect(repo.git('worktree', 'list').split('\n')).toHaveLength(1);
  });

  const stashed = (check) => `git stash -qu; ${check}; result=$?; git stash pop -q; exit $result`;
  it.each([
    ['an edit that is stashed and popped', { 'a.txt': 'broken' }, stashed('grep -q old a.txt')],
    ['a deletion that is stashed and popped', { 'a.txt': null }, stashed('test -f a.txt')],
    ['a new file that is stashed and popped', { 'new.txt': 'broken' }, stashed('test ! -f new.txt')],
    ['an edit undone with its time', { 'a.txt': 'bad' }, 'cp -p a.txt .git/a; printf old > a.txt; cp -p .git/a a.txt'],
    ['a file that appears', { 'a.txt': 'broken' }, 'touch late.txt'],
  ])('does not count a pass in the checkout after %s', async (_, change, meanwhile) => {
    const repo = createRepo({ 'a.txt': 'old', 'b.txt': 'b' }).write(change);
    const { subject, folders, project } = await freezeRepo(repo);
    // Only the checkout has a .git folder, so the command stands in for the user there, and fails elsewhere.
    const commands = [`test -d .git || exit 1; ${meanwhile}`];
    expect(
      await runDoneWhen({ subject, folders, config: project.config, setup: null, signal, commands }),
    ).toMatchObject([{ state: 'failed', detail: expect.stringContaining('changed in the checkout meanwhile') }]);
  });

  it('counts one during which only ignored files, byproducts and passing files were written', async () => {
    const { check } = await prepare();
    const commands = ['touch temp; rm temp; mkdir __pycache__; touch __pycache__/a installed', 'cat installed'];
    expect(await check({ commands })).toMatchObject([{ state: 'passed' }, { state: 'passed', detail: 'checkout' }]);
  });

  it('makes a hit of each failure, and of nothing that did not run', async () => {
    const { subject, check } = await prepare();
    expect(await check({ commands: ['exit 1', 'no-such-program', 'true'] })).toMatchObject([
      { state: 'failed', hits: [{ check: 'command', title: '`exit 1` failed' }] },
      { state: 'not_run', hits: [] },
      { state: 'passed', hits: [] },
    ]);
    expect(await check({ subject: { ...subject, snapshot: null } })).toMatchObject([{ state: 'not_run' }]);
  });
});
