import { afterEach, describe, expect, it, vi } from 'vitest';
import { runCheckCommand } from '../../../src/subject/floor/check-command.ts';
import { runDoneWhen } from '../../../src/subject/floor/done-when.ts';
import { freezeRepo } from '../../support/frozen.ts';
import { createRepo, tempFolder } from '../../support/repo.ts';

const { signal } = new AbortController();
const run = (command, more) => runCheckCommand({ command, folder: tempFolder(), timeout: 30, signal, ...more });

afterEach(() => vi.unstubAllEnvs());

describe('a check command', () => {
  it.each([
    ['echo fine', 'passed', 'fine'],
    ['cat; echo broken >&2; exit 4', 'failed', 'broken\nIt exited with code 4.'],
    ['no-such-program', 'not_run', 'missing'],
  ])('`%s` is %s', async (command, state, output) => {
    expect(await run(command)).toEqual({ state, output: expect.stringContaining(output) });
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
    const { subject, folders } = await freezeRepo(repo);
    const options = { subject, folders, signal, timeout: 30, setup: 'printf worktree > installed' };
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
