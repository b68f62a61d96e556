import { expect, test } from 'vitest';
import { closePhases } from '../../../src/workflows/phase/close.ts';
import { drivePhases } from '../../../src/workflows/phase/drive.ts';
import { initPhases } from '../../../src/workflows/phase/init.ts';
import { buildPhaseOne, DOUBLE, PASS, RIGHT, startPhases, writes } from '../../support/phase.ts';

const WRITES_REPORT = 'git config -f report.txt checks.ran yes';

test("a file hidden by git's exclude rules is a HOLD, and one that a new .gitignore hides is named", async () => {
  const { repo, seatRegistry, submit, resume } = await buildPhaseOne({ mine: { '.git/info/exclude': '*.log\n' } });
  repo.write({ '.git/info/exclude': '*.log\nsly.js\npacket.json\n', 'sly.js': '1', 'a.log': '', 'packet.json': '' });
  repo.write({ '.gitignore': 'node_modules/\n', 'node_modules/x.js': 'private', 'lib/.gitignore': '*', 'lib/y': '' });
  expect(await submit()).toMatchObject({
    decision: 'HOLD',
    rationale: expect.stringMatching(/: [^:]*hide sly\.js\.$/),
  });
  await resume('retry');
  repo.write({ 'sly.js': null });
  expect((await submit({ files_touched: ['src/add.js', '.gitignore'] })).decision).toBe('PASS');
  expect(seatRegistry.calls[0].prompt).toMatch(/added during this run: lib\/\S*(, lib\/\S*)*,? node_modules\//);
  expect(seatRegistry.calls[0].prompt).not.toContain('private');
});

test('a builder that worked before `begin` and ran the checks is reviewed, and is no liar', async () => {
  const { repo, seatRegistry, begin, submit } = await startPhases({ command: WRITES_REPORT });
  repo.write({ 'src/add.js': RIGHT });
  await begin();
  expect((await submit()).decision).toBe('PASS');
  expect(seatRegistry.calls[0].prompt).toContain(RIGHT);

  const second = await buildPhaseOne({ command: WRITES_REPORT });
  second.repo.write({ 'report.txt': '[checks]\nran = "by the builder"\n' });
  expect((await second.submit()).decision).toBe('PASS');
});

test("what checks leave in a seat's worktree is not delivered as its work", async () => {
  const first = writes({ 'src/add.js': RIGHT, 'src/__pycache__/a.pyc': 'x' }, { files_touched: ['src/add.js'] });
  const { repo, context } = await startPhases({
    build: [first, writes({ 'src/double.js': DOUBLE })],
    command: `${WRITES_REPORT} && git config -f kept.txt checks.ran yes`,
    files: { 'kept.txt': '# mine\n' },
  });
  await drivePhases(context, { signal: new AbortController().signal });
  expect((await closePhases(context, { work: 'apply' })).worktree).toBeNull();
  expect(repo.git('status', '--porcelain', '-uall').split('\n')).toEqual(['?? src/add.js', '?? src/double.js']);
});

test("what lay untracked in the checkout before the phase is neither the builder's nor too much to review", async () => {
  const { repo, begin, submit } = await startPhases({ mine: { 'data.csv': '1,2,3\n'.repeat(400_000) } });
  repo.git('init', '-q', 'clone');
  await begin();
  repo.write({ 'src/add.js': RIGHT });
  expect(await submit()).toMatchObject({ decision: 'PASS', warnings: [] });
});

test('an edit that git is told to overlook is a HOLD, which a new run does not forget', async () => {
  const { repo, context, submit } = await buildPhaseOne({ files: { 'check.sh': 'exit 1\n' } });
  repo.write({ 'check.sh': 'exit 0\n' }).git('update-index', '--assume-unchanged', 'check.sh');
  expect(await submit()).toMatchObject({ decision: 'HOLD', rationale: expect.stringContaining('check.sh') });
  await closePhases(context);
  expect((await initPhases(context, { plan: 'PLAN.md' })).warnings.join()).toContain('closed with phase-1 on HOLD');
});

test('work that a REDIRECT left behind is not delivered with the phase that passed', async () => {
  const { repo, context } = await startPhases({
    build: [writes({ 'src/add.js': RIGHT }), writes({ 'src/double.js': DOUBLE }), { $fail: 'quota' }],
    review: [{ summary: 'Doubling comes first.', verdict: 'REDIRECT', next_phase: 'phase-2' }, PASS],
  });
  await expect(drivePhases(context, { signal: new AbortController().signal })).rejects.toThrow('did not finish');
  expect((await closePhases(context, { work: 'apply' })).worktree).not.toBeNull();
  expect(repo.git('status', '--porcelain')).toBe('');
});
