import { expect, test } from 'vitest';
import { openContext } from '../../../src/engine/context.ts';
import { appendAudit, readAudit } from '../../../src/record/audit/audit.ts';
import { fpRates } from '../../../src/workflows/rail/fp-rate.ts';
import { promoteSeat } from '../../../src/workflows/rail/promotion/promote.ts';
import { summarizeCases, summarizeWriteGuard } from '../../../src/workflows/rail/summaries.ts';
import { startBuilder } from '../../builders/support.ts';
import { council } from '../../support/cli.ts';
import { createRepo } from '../../support/repo.ts';
import { block, HOUR, PASS, patchOf, seats, substantiated, testRail } from './support.ts';

test('the false-positive rate starts at five findings, makes the peer advisory over 30%, and forgets in 30 days', async () => {
  const { check, label, ask, wait, folder } = await testRail();
  const raise = (table, path = `src/${table}.js`) =>
    check(PASS, block(substantiated({ path }, table)), { patch: patchOf(table, path) });
  const runs = [];
  for (let index = 0; index < 10; index++) {
    runs.push(await raise(`table${index}`));
    if (index === 3) expect(await ask(fpRates)).toMatchObject({ events: 4, lower: null });
  }
  for (const run of runs.slice(0, 5)) await label(run, 'fp');
  expect((await raise('table9')).outcome).toBe('fail');
  expect(await ask(fpRates)).toMatchObject({ events: 10, fp: 5, lower: 0.2366, upper: 0.7634 });

  await label(runs[5], 'fp');
  expect(await ask(fpRates)).toMatchObject({ events: 10, fp: 6, lower: 0.3127 });
  const { stdout } = await council(['audit', 'fp-rate'], { cwd: folder });
  expect(stdout).toMatch(/code-review +codex +6 +0 +4 +60% +█{12}·{8} +31.3% to 83.2%/);

  wait(29.9 * 24);
  const advised = await raise('table9');
  expect(advised).toMatchObject({ case: 'B', outcome: 'pass', notices: [expect.stringContaining('at least 31.3%')] });
  expect(await raise('keys', 'auth/keys.js')).toMatchObject({ archetype: 'security', outcome: 'fail' });
  expect(await ask(summarizeCases)).toMatchObject({ advisory: 1 });

  wait(0.2 * 24);
  expect(await raise('fresh')).toMatchObject({ outcome: 'fail', rail: { advisory: [] } });
  expect(await ask(fpRates)).toMatchObject({ events: 3, fp: 0 });
});

test('three outages make the peer advisory for an hour, but not on a critical finding, and leave the veto alone', async () => {
  const { check, wait } = await testRail();
  const outage = () => check(PASS, { $fail: 'timeout' });
  const outcome = async (primary = PASS) => (await check(primary, block(substantiated()))).outcome;
  await outage();
  await outage();
  expect(await outcome()).toBe('fail');
  await outage();
  wait(0.9);
  expect([await outcome(), await outcome(block())]).toEqual(['pass', 'fail']);
  const critical = block(substantiated({ severity: 'critical' }, 'keys'));
  expect(await check(PASS, critical, { patch: patchOf('keys'), ci: true })).toMatchObject({
    outcome: 'fail',
    rail: { advisory: [expect.stringContaining('3 outages')] },
  });
  wait(0.2);
  expect(await outcome()).toBe('fail');
});

test('a catch rate under 80% in its last promotion run makes the peer advisory', async () => {
  const { check, folders, world } = await testRail();
  const context = await openContext({ folders, world, seatRegistry: seats(PASS, PASS) });
  await promoteSeat({ seat: { seat: 'codex', model: null } }, context);
  expect((await check(PASS, block(substantiated()))).rail.advisory).toEqual([
    expect.stringContaining('caught 0 of 15'),
  ]);

  // The boundary, from that same record with other figures.
  const { mac: _mac, ...written } = (await readAudit(folders)).find(({ action }) => action === 'promotion');
  const after = async (seat, caught, model = null) => {
    await appendAudit(folders, { ...written, seat, caught, model, asked_model: model }, world);
    return (await check(PASS, block(substantiated()))).outcome;
  };
  expect([await after('codex', 12), await after('gemini', 0), await after('codex', 11)]).toEqual([
    'fail',
    'fail',
    'pass',
  ]);
  expect(await after('codex', 15, 'another-model')).toBe('pass');
});

test('the case summary keeps to its window and reports a spike of case E', async () => {
  const { check, ask, wait } = await testRail();
  await check(PASS, PASS);
  wait(8 * 24);
  await check(PASS, PASS, { both: false });
  for (let index = 0; index < 5; index++)
    await check(PASS, { ...PASS, findings: [substantiated({ severity: 'low' })] });
  expect(await ask(summarizeCases, 7)).toMatchObject({ checks: 6, cases: { A: 0, E: 5 }, no_case: 1, e_spike: true });
  expect(await ask(summarizeCases, 30)).toMatchObject({ checks: 7, cases: { A: 1, E: 5 }, e_spike: false });
});

test("the write guard's summary counts real refusals", async () => {
  const repo = createRepo();
  const { commit, context } = await startBuilder(repo);
  await expect(commit({ '.github/workflows/ci.yml': 'on: push\n' })).rejects.toThrow('write guard');
  const { stdout } = await council(['audit', 'writeguard-summary'], { cwd: repo.root });
  expect(stdout).toMatch(/1 refusal in the last 30 days[^]*\.github\/workflows\/ci\.yml +1 +█+ .*a protected path/);
  expect(summarizeWriteGuard(await readAudit(context.folders), Date.now() + 25 * HOUR, 1).refusals).toBe(0);
});

test('audit search shows a check in words', async () => {
  const { check, folder } = await testRail();
  await check(PASS, block(substantiated()));
  const { stdout } = await council(['audit', 'search', 'rail', 'sql-injection'], { cwd: folder });
  expect(stdout).toContain('sightings: (finding: F1, severity: high, rubric: sql-injection, blocks: true)');
  expect(stdout).not.toMatch(/[{["]/);
});
