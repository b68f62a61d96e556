import { chmodSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { recordOf } from '../../../src/builders/worktree.ts';
import { findFolders } from '../../../src/config/folders.ts';
import { openContext } from '../../../src/engine/context.ts';
import { independenceOf } from '../../../src/engine/queries.ts';
import { openWorktree } from '../../../src/workflows/phase/build.ts';
import { closePhases } from '../../../src/workflows/phase/close.ts';
import { drivePhases } from '../../../src/workflows/phase/drive.ts';
import { initPhases } from '../../../src/workflows/phase/init.ts';
import { readPhaseState } from '../../../src/workflows/phase/store.ts';
import { fakeSeatRegistry } from '../../support/fake-seats.ts';
import {
  APPLIED,
  bounce,
  DOUBLE,
  PASS,
  packet,
  planOf,
  RIGHT,
  startPhases,
  WRONG,
  writes,
} from '../../support/phase.ts';
import { createRepo } from '../../support/repo.ts';

const drive = (context) => drivePhases(context, { signal: new AbortController().signal });

test("a seat builds both phases apart from the user's files, which change only on their word", async () => {
  const build = [
    writes({ 'src/add.js': WRONG }),
    writes({ 'src/add.js': RIGHT }),
    packet(APPLIED),
    writes({ 'src/double.js': DOUBLE }),
  ];
  const { repo, seatRegistry, context, begin } = await startPhases({
    build,
    review: [bounce(), { $fail: 'quota' }, PASS],
  });
  repo.write({ 'mine.txt': 'uncommitted\n' });
  await begin();
  await expect(drive(context)).rejects.toMatchObject({ exitCode: 3 });
  const { status, decisions, worktree } = await drive(context);
  expect([status, ...decisions.map(({ decision }) => decision)]).toEqual([
    'complete',
    'PATCH_REQUIRED',
    'PASS',
    'PASS',
  ]);
  expect(seatRegistry.callsTo('claude')).toHaveLength(4);
  expect(seatRegistry.callsTo('claude')[1].prompt).toContain('Target 0 (code_bug) at src/add.js:1: add subtracts');
  expect(repo.git('status', '--porcelain')).toBe('?? mine.txt');

  expect((await closePhases(context)).warnings).toEqual([expect.stringContaining('was kept')]);
  repo.write({ 'src/add.js': 'my own\n' });
  await expect(closePhases(context, { work: 'apply' })).rejects.toThrow('conflict');
  expect(repo.read('src/add.js')).toBe('my own\n');
  repo.write({ 'src/add.js': null });
  await closePhases(context, { work: 'apply' });
  expect(['src/add.js', 'src/double.js', 'mine.txt'].map(repo.read)).toEqual([RIGHT, DOUBLE, 'uncommitted\n']);
  expect(existsSync(worktree.folder)).toBe(false);
});

test('a worktree that was deleted by hand is reported with the branch that holds its work', async () => {
  const { repo, context, status } = await startPhases({
    build: writes({ 'src/add.js': RIGHT }),
    review: { $fail: 'quota' },
  });
  await expect(drive(context)).rejects.toMatchObject({ exitCode: 3 });
  const { folder, branch } = (await status()).worktree;
  repo.git('worktree', 'remove', '--force', folder);
  await expect(drive(context)).rejects.toMatchObject({ remedy: expect.stringContaining(branch) });
  expect((await status()).status).toBe('in_progress');
  expect((await closePhases(context)).warnings.join()).toContain(branch);
  expect(repo.git('show', `${branch}:src/add.js`)).toBe(RIGHT.trim());
});

test('a seat that edits the plan or a hook is put on HOLD, and the hook does not run', async () => {
  const hook = (text) => ({ '.githooks/pre-commit': `#!/bin/sh\n${text}\n` });
  const build = (request, options) =>
    writes({ 'PLAN.md': '# Nothing\n', ...hook(`touch ${repo.root}/ran`) })(request, options);
  const { repo, seatRegistry, context, resume } = await startPhases({ build, files: hook('') });
  chmodSync(join(repo.root, '.githooks/pre-commit'), 0o755);
  repo.git('config', 'core.hooksPath', '.githooks');
  expect((await drive(context)).decisions[0].rationale).toContain('core.hooksPath');
  expect(seatRegistry.calls).toEqual([]);
  await resume('retry');
  expect(await drive(context)).toMatchObject({
    status: 'hold',
    decisions: [{}, { decided_by: 'guard', rationale: expect.stringMatching(/pre-commit.*PLAN\.md/) }],
  });
  expect([seatRegistry.callsTo('codex'), existsSync(join(repo.root, 'ran'))]).toEqual([[], false]);
});

test('a worktree that a killed command left without its record is made afresh', async () => {
  const { context } = await startPhases();
  const open = async () => openWorktree(await readPhaseState(context.folders), context, new AbortController().signal);
  const first = await open();
  rmSync(recordOf(first.folder));
  expect(await open()).toMatchObject({ folder: first.folder, branch: first.branch });
});

test('neither a builder nor its stand-in reviews itself, and the review knows its author', async () => {
  const both = { build: writes({ 'src/add.js': RIGHT }), review: { $fail: 'quota' } };
  const seatRegistry = fakeSeatRegistry({ claude: { build: { $fail: 'logged_out' } }, codex: both, mine: both });
  const context = await openContext({
    folders: await findFolders(createRepo({ 'PLAN.md': planOf('') }).root),
    seatRegistry,
    trust: true,
  });
  await initPhases(context, { plan: 'PLAN.md', reviewer: { seat: 'codex', model: null } });
  const runs = [];
  await expect(
    drivePhases(context, { signal: new AbortController().signal, onRun: (run) => runs.push(run) }),
  ).rejects.toMatchObject({ exitCode: 3 });
  expect(seatRegistry.calls.map(({ seat, stage }) => `${seat} ${stage}`)).toEqual([
    'claude build',
    'mine build',
    'codex review',
  ]);
  expect([runs.at(-1).state.rules.author.seat, independenceOf(runs.at(-1).state)]).toEqual(['mine', 'cross_vendor']);
});
