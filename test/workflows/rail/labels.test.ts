import { appendFileSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { chainPaths } from '../../../src/record/audit/chain.ts';
import { block, otherSubstantiated, PASS, substantiated, testRail } from './support.ts';

afterEach(() => vi.unstubAllEnvs());

async function blocked(finding = substantiated()) {
  const rail = await testRail();
  const first = await rail.check(PASS, block(finding));
  expect(first).toMatchObject({ case: 'B', outcome: 'fail' });
  const after = async (hours, raised = finding) => {
    rail.wait(hours);
    return (await rail.check(PASS, block(raised))).outcome;
  };
  return { ...rail, first, after };
}

test('an unlabelled P1 closes as advisory 24 hours after it first blocked, until it is labelled tp', async () => {
  const { after, label, first } = await blocked();
  expect([await after(23.9), await after(0.1)]).toEqual(['fail', 'pass']);
  await label(first, 'tp');
  expect(await after(1000)).toBe('fail');
});

test('COUNCIL_TRIAGE_HOURS sets the window', async () => {
  vi.stubEnv('COUNCIL_TRIAGE_HOURS', '2');
  const { after } = await blocked();
  expect([await after(1), await after(1)]).toEqual(['fail', 'pass']);
  vi.stubEnv('COUNCIL_TRIAGE_HOURS', 'soon');
  await expect(after(0)).rejects.toThrow('not a number of hours');
});

test('triage_pending adds 24 hours, once', async () => {
  const { after, label, first } = await blocked();
  await label(first, 'triage_pending');
  await label(first, 'retracted');
  await expect(label(first, 'triage_pending')).rejects.toThrow('one extension');
  expect([await after(47.9), await after(0.1)]).toEqual(['fail', 'pass']);
});

test('fp frees the run and the same finding reworded, but no other issue on that line and no P0', async () => {
  const { after, label, first } = await blocked();
  expect((await label(first, 'fp')).outcome).toBe('pass');
  expect(await after(1, substantiated({ title: 'The id allows SQL injection', line: 2 }))).toBe('pass');
  const unbounded = { title: 'Whole table is loaded', detail: 'No limit bounds memory.', rubric_id: 'unbounded-scan' };
  expect(await after(0, substantiated(unbounded))).toBe('fail');
  expect(await after(0, substantiated({ severity: 'critical' }))).toBe('fail');
});

test('a retracted fp blocks again, with a window of its own', async () => {
  const { after, label, first, wait } = await blocked();
  await expect(label(first, 'retracted')).rejects.toThrow('no label to retract');
  await label(first, 'fp');
  wait(100);
  expect((await label(first, 'retracted')).outcome).toBe('fail');
  expect([await after(23), await after(1)]).toEqual(['fail', 'pass']);
});

test('neither a label nor time unblocks a P0', async () => {
  const { after, label, first } = await blocked(substantiated({ severity: 'critical' }));
  expect((await label(first, 'fp')).outcome).toBe('fail');
  expect(await after(1000)).toBe('fail');
});

test('a label is for case B findings, each on its own', async () => {
  const { check, label } = await testRail();
  await expect(label(await check(block(substantiated()), block(otherSubstantiated())), 'fp')).rejects.toThrow(
    'no case B finding',
  );
  const both = await check(PASS, block(substantiated(), otherSubstantiated()));
  await expect(label(both, 'fp', { findings: ['F9'] })).rejects.toThrow('F1, F2 can be labelled');
  expect((await label(both, 'fp', { findings: ['F1'] })).outcome).toBe('fail');
  expect((await label(both, 'fp', { findings: ['F2'] })).outcome).toBe('pass');
});

test("a block that no longer stands leaves the primary's outage in view", async () => {
  const { check, label, first } = await blocked();
  await label(first, 'fp');
  expect(await check({ $fail: 'quota' }, block(substantiated()), { ci: true })).toMatchObject({
    case: 'F',
    outcome: 'inconclusive',
  });
});

test('a chain that does not verify lifts no block', async () => {
  const { check, label, first, folders } = await blocked();
  await label(first, 'fp');
  appendFileSync(chainPaths(folders).chain, '{"action":"label"}\n');
  const { outcome, notices } = await check(PASS, block(substantiated()));
  expect(outcome).toBe('fail');
  expect(notices[0]).toContain('No label or predicate applies');
});
