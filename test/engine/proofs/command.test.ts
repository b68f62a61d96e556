import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findProgram } from '../../../src/process/find-program.ts';
import { checkSandbox } from '../../../src/proof/sandbox.ts';
import { council, councilJson } from '../../support/cli.ts';
import { createRepo, tempFolder } from '../../support/repo.ts';
import { opinion, scriptedSeats } from '../../support/seats.ts';
import { PASS } from '../../workflows/pair/support.ts';
import { BROKEN, brokenCart, cart, RIGHT, reply, script, skipped, WRONG } from './support.ts';

const problem = await checkSandbox();

test("a project's `prove` waits for trust, and the user's own word needs none", async () => {
  const repo = createRepo({ ...cart(RIGHT), 'council.config.yaml': 'prove: true\n' })
    .branch('b')
    .commit(cart(WRONG));
  const dryRun = (...flags) => council(['--dry-run', ...flags], { cwd: repo.root });
  const [untrusted, ...others] = await Promise.all([
    dryRun(),
    dryRun('--prove'),
    dryRun('--no-prove'),
    dryRun('--trust'),
  ]);
  expect(untrusted).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('prove: true') });
  expect(others.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0]);
});

test('without a sandbox the review goes on and says why, and `prove` runs the kept script later with no seat', async () => {
  const { root: cwd } = brokenCart();
  const seats = scriptedSeats({ a: { opinion: opinion([skipped()]) } });
  const bare = tempFolder();
  for (const name of ['git', 'sh']) symlinkSync(findProgram(name), join(bare, name));
  const without = { cwd, env: { PATH: bare } };

  const { json, exitCode } = await councilJson([...seats.args, '--prove', '--mode', 'ci'], without);
  const [{ proof, status }] = json.findings;
  if (process.platform !== 'linux') return;
  expect([exitCode, status, proof.state]).toEqual([1, 'standing', 'not_run']);
  expect(`${proof.cause} ${json.notices}`).toMatch(/bubblewrap[^]*No proof was run/);
  const calls = seats.calls('a').length;
  expect(await council(['prove'], without)).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining('bubblewrap'),
  });
  const { checks } = (await councilJson(['doctor'], without)).json;
  expect(checks.find(({ name }) => name === 'proofs')).toMatchObject({
    status: 'absent',
    fix: expect.stringContaining('bubblewrap'),
  });
  if (problem) return;

  const proved = await council(['prove', 'f1', '--write'], { cwd });
  expect(proved.stdout).toMatch(/✓ reproduced[^]*import \{ total \}[^]*Output on this change[^]*"actual":3/);
  expect([proved.exitCode, seats.calls('a').length, existsSync(join(cwd, 'proof.mjs'))]).toEqual([0, calls, true]);
  expect((await council(['prove', 'F1', '--write'], { cwd })).stderr).toContain('proof.mjs exists already');
});

describe.skipIf(problem)('in a sandbox', () => {
  test('the demo reproduces its worst finding, tries its fix, and has a script for the others', async () => {
    const cwd = tempFolder();
    const { json } = await councilJson(['demo', '--keep', '.'], { cwd });
    expect(json.findings[0]).toMatchObject({
      severity: 'critical',
      proof: { state: 'reproduced', passes_with_fix: true },
    });
    await council(['prove', 'F2', 'F3', 'F5', 'F6'], { cwd });
    const { findings } = (await councilJson(['show'], { cwd })).json;
    expect(Object.fromEntries(findings.map(({ id, proof }) => [id, proof?.state]))).toMatchObject({
      F2: 'shown',
      F3: 'not_reproduced',
      F5: 'reproduced',
      F6: 'shown',
    });
  });

  test('a lone reviewer sees its failed script in a turn of its own, and the next iteration goes by the script', async () => {
    const repo = brokenCart();
    const searches = ['total', 'items'].map((pattern) => ({
      claim: 'It is there',
      pattern,
      path: 'cart.mjs',
      result: 'found',
    }));
    const verify = [[skipped({ proof: BROKEN })], []].map((findings) => ({
      summary: 'I attacked it.',
      findings,
      searches,
    }));
    const seats = scriptedSeats({ a: { verify, proof: reply('agree', { proof: script() }) } });
    const run = async () =>
      (
        await councilJson(['verify', '--prove', '--task', 'T', '--peer-provider', 'a', ...seats.args], {
          cwd: repo.root,
        })
      ).json;
    expect((await run()).findings[0].proof.state).toBe('reproduced');
    repo.commit(cart('  return items.slice(1).reduce((all, { price }) => all + price, 0);'));
    expect(await run()).toMatchObject({ verdict: 'BLOCKED', findings: [{ id: 'F1', history: 'open' }] });
    expect(seats.calls('a').map(({ stage }) => stage)).toEqual(['verify', 'proof', 'verify']);
  });
});

describe.skipIf(problem)('a builder gets the script, which then decides whatever the reviewer says', () => {
  const PLAN = '# Cart\n\n## Phase 1: Skip the header\nFiles: `cart.mjs`\n';
  const rewritten = '  return items.slice(1).reduce((all, { price }) => all + price, 0);';
  const works = [WRONG, rewritten, `  // No header.\n${RIGHT}`].map((body) => ({
    summary: 'Done.',
    $write: cart(body),
  }));
  const applied = [{ target_index: 0, disposition: 'applied' }];

  test.each([
    ['pair', ['start', 'Skip the header', '--impl', 'maker', '--review', 'judge'], () => ({ verdict: 'FINAL' })],
    [
      'phase',
      ['run', '--plan', 'PLAN.md', '--builder', 'maker', '--reviewer', 'judge'],
      (round) => ({ status: 'implemented', files_touched: ['cart.mjs'], patch_dispositions: round > 0 ? applied : [] }),
    ],
  ])('in a %s', async (kind, args, says) => {
    const { root: cwd } = createRepo({ ...cart(RIGHT), 'PLAN.md': PLAN });
    const acks = (round) =>
      round > 0 ? [1, 2, 3, 4].map((n) => ({ message: `M${n}`, reason: 'Done.', status: 'considered' })) : [];
    const maker = { default: works.map((work, round) => ({ ...work, ...says(round), acks: acks(round) })) };
    const seats = scriptedSeats({ maker, judge: { default: [{ ...PASS, findings: [skipped()] }, PASS] } });
    const { exitCode } = await council([kind, ...args, '--prove', ...seats.args], { cwd });
    const [built, reviewed] = [seats.calls('maker'), seats.calls('judge')];
    expect([exitCode, built.length, reviewed.length]).toEqual([0, 3, 3]);
    expect(built[2].prompt).toMatch(/expected 5, actual 3[^]*import \{ total \}/);
  });
});
