import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { tempFolder, writeFiles } from '../support/repo.ts';
import { restore } from './format-1.ts';

const RIGHT = 'export const add = (a, b) => a + b;\n';
const DOUBLE = 'export const double = (a) => a * 2;\n';
const SOUND = 'export const sum = (list) => list.reduce((a, b) => a + b, 0);\n';
const INJECTION = [{ title: 'SQL injection through id', severity: 'critical' }];
const PASS = { summary: 'It does what was asked.', verdict: 'PASS' };

const packet = (file, more) => ({ status: 'implemented', summary: 'Wrote it.', files_touched: [file], ...more });

/** Opens every run and the chain, and gives what `show` says of each run. `listed` are places in `runs`. */
async function openWhole({ council, runs }, { listed, records }) {
  const results = await Promise.all([
    council('runs', '--all'),
    council('audit', 'verify'),
    ...runs.map((id) => council('show', id)),
  ]);
  for (const { exitCode, stderr } of results) expect(exitCode, stderr).toBe(0);
  const [list, audit, ...shown] = results.map(({ json }) => json);
  expect(list.runs.map(({ run }) => run)).toEqual(expect.arrayContaining(listed.map((place) => runs[place])));
  expect(audit).toMatchObject({ ok: true, records });
  return shown;
}

async function expectTidy({ council, repo }) {
  expect((await council('audit', 'verify')).json.ok).toBe(true);
  expect([repo.git('branch'), repo.git('worktree', 'list').split('\n').length]).toEqual(['* main', 1]);
}

describe.skipIf(process.platform === 'win32')('what format 1 stored', () => {
  test('a finished rail check, verification, fix, phase run and pair open whole', async () => {
    const stored = restore('finished');
    const shown = await openWhole(stored, { listed: [0, 1, 2, 5, 10], records: 21 });
    const [rail, verify, review, fix, fixed, phases, , phaseOne, , phaseTwo, pair, , pairReview] = shown;
    expect(rail).toMatchObject({ kind: 'rail', outcome: 'fail', findings: INJECTION });
    expect(verify).toMatchObject({ kind: 'verify', verdict: 'BLOCKED', findings: INJECTION });
    expect(review).toMatchObject({ kind: 'council', outcome: 'fail', findings: INJECTION });
    expect(fixed).toMatchObject({ outcome: 'pass', findings: [{ history: 'fixed' }] });
    for (const inner of [fix, phaseOne, phaseTwo, pairReview]) expect(inner.outcome).toBe('pass');

    const closed = { run: stored.runs[5], status: 'closed', phases: [{ status: 'passed' }, { status: 'passed' }] };
    const passed = { run: stored.runs[10], outcome: 'pass', verdict: 'PASS', stale: false };
    expect([phases, pair]).toMatchObject([closed, passed]);
    const [status, list, observed] = await Promise.all([
      stored.council('phase', 'status'),
      stored.council('pair', 'list'),
      stored.council('pair', 'observe', 'impl'),
    ]);
    expect([status.json, list.json]).toMatchObject([closed, passed]);
    expect(observed.stdout).toContain('I wrote it.');
  });

  test('a phase that was sent back in the checkout is mended and passes', async () => {
    const stored = restore('phase-bounced', { checker: { review: PASS } });
    const { council, repo } = stored;
    const [, review] = await openWhole(stored, { listed: [0], records: 3 });
    expect(review.findings).toMatchObject([{ title: 'add subtracts' }]);
    expect((await council('phase', 'status')).stdout).toContain('add subtracts');

    const folder = tempFolder();
    const submit = async (file, text, more) => {
      repo.write({ [file]: text });
      writeFiles(folder, { 'packet.json': JSON.stringify(packet(file, more)) });
      const { exitCode, stdout } = await council('phase', 'submit', '--packet', join(folder, 'packet.json'));
      expect(exitCode, stdout).toBe(0);
    };
    await submit('src/add.js', RIGHT, { patch_dispositions: [{ target_index: 0, disposition: 'applied' }] });
    await council('phase', 'begin');
    await submit('src/double.js', DOUBLE);
    expect((await council('phase', 'status')).json).toMatchObject({ run: stored.runs[0], status: 'complete' });
    await expectTidy(stored);
  });

  test('a phase run whose builder was lost after one phase is finished and merged', async () => {
    const build = packet('src/double.js', { $write: { 'src/double.js': DOUBLE } });
    const stored = restore('phase-half-built', { maker: { build }, checker: { review: PASS } });
    const { council, repo } = stored;
    const [phases] = await openWhole(stored, { listed: [0], records: 4 });
    expect(phases.current_phase).toBe('phase-2');

    expect(await council('phase', 'run')).toMatchObject({
      exitCode: 0,
      json: { run: stored.runs[0], status: 'complete' },
    });
    expect((await council('phase', 'close', '--merge')).exitCode).toBe(0);
    expect([repo.read('src/add.js'), repo.read('src/double.js')]).toEqual([RIGHT, DOUBLE]);
    await expectTidy(stored);
  });

  test('a pair that lost its implementer after a BLOCK is resumed and merged', async () => {
    const acks = [{ message: 'M3', status: 'considered' }];
    const checks = ['An empty list', 'One item', 'Negative numbers'];
    const stored = restore('pair-blocked', {
      maker: { implement: { summary: 'Mended.', verdict: 'FINAL', acks, $write: { 'sum.js': SOUND } } },
      checker: {
        review: {
          ...PASS,
          checks: checks.map((check) => ({ check, evidence: 'Read in sum.js.', result: 'holds' })),
          recomputed: { what: 'sum([1, 2])', how: '0 + 1 + 2', value: '3', agrees: true },
        },
      },
    });
    const { council, repo } = stored;
    const [pair] = await openWhole(stored, { listed: [0], records: 2 });
    expect(pair).toMatchObject({ verdict: 'BLOCK', findings: [expect.stringContaining('reduce has no first value')] });

    const resumed = await council('pair', 'resume');
    expect(resumed).toMatchObject({ exitCode: 0, json: { run: stored.runs[0], verdict: 'PASS', stale: false } });
    expect(stored.prompts('maker')).toContain('reduce has no first value');
    for (const seat of ['impl', 'review']) expect((await council('pair', 'done', seat)).exitCode).toBe(0);
    expect(repo.read('sum.js')).toBe(SOUND);
    await expectTidy(stored);
  });

  test('a waiting patch is shown and applied, and no seat is asked', async () => {
    const stored = restore('fix-waiting');
    const { council, repo } = stored;
    const [review] = await openWhole(stored, { listed: [0], records: 3 });
    expect(review.findings).toMatchObject(INJECTION);

    const bound = 'db.query("SELECT * FROM users WHERE id = ?", [id])';
    const { json } = await council('fix');
    expect(json).toMatchObject({ patch: expect.stringContaining(bound), review: { outcome: 'pass' } });
    expect((await council('fix', '--apply')).json.applied).toEqual(['src/db.js']);
    expect(repo.read('src/db.js')).toContain(bound);
    for (const seat of ['maker', 'checker']) expect(() => stored.prompts(seat)).toThrow('ENOENT');
    await expectTidy(stored);
  });
});
