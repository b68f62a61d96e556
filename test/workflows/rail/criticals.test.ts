import { expect, test } from 'vitest';
import { triageStored } from '../../../src/workflows/triage.ts';
import { writeFiles } from '../../support/repo.ts';
import { block, PASS, patchOf, substantiated, testRail } from './support.ts';

const CRITICAL = block(substantiated({ severity: 'critical' }));
const OUT = { $fail: 'timeout' };
const edited = patchOf().replace('slice(1)', 'slice(0)');

test('a critical blocks in an archetype that is advisory only', async () => {
  const { check, folder } = await testRail();
  writeFiles(folder, {
    '.council/policies/routing-matrix.yaml': 'archetypes: { code-review: { advisory_only: true } }',
  });
  expect((await check(PASS, block(substantiated()))).outcome).toBe('pass');
  expect((await check(PASS, CRITICAL)).outcome).toBe('fail');
});

test.each([
  ['alone', PASS],
  ['beside a veto', CRITICAL],
])('a critical raised %s outlasts a lower tier, an outage and asking again, until a fix', async (_name, primary) => {
  const { check } = await testRail();
  const { run } = await check(primary, CRITICAL);
  const again = await check(PASS, PASS, { both: false });
  expect(again).toMatchObject({ tier: 'L2', outcome: 'fail' });
  expect(again.reasons.at(-1)).toContain(`council waive F1 --run-id ${run}`);
  expect((await check(PASS, PASS, { only: ['src'] })).outcome).toBe('fail');
  expect((await check(PASS, OUT, { patch: edited })).outcome).toBe('fail');

  const withoutTheLine = patchOf().replace('" + id', '?", id');
  expect(await check(PASS, OUT, { patch: withoutTheLine, both: false })).toMatchObject({ tier: 'L0', outcome: 'pass' });
  // A fix may lie elsewhere, and then the peer has to read it.
  expect((await check(PASS, PASS, { patch: edited })).outcome).toBe('pass');
  expect((await check(PASS, OUT, { patch: edited })).outcome).toBe('pass');
});

test("the user's waiver sets an earlier critical aside, and taking it back restores it", async () => {
  const { check, folder, folders } = await testRail();
  writeFiles(folder, { 'adr.md': 'The id is a parsed integer.' });
  const { run } = await check(PASS, CRITICAL);
  await triageStored(folders, run, [{ type: 'dismiss', finding: 'F1', reason: 'An integer', adr: 'adr.md' }]);
  expect([(await check(PASS, OUT)).outcome, (await check(PASS, CRITICAL)).outcome]).toEqual(['pass', 'pass']);
  await triageStored(folders, run, [{ type: 'undo' }]);
  expect((await check(PASS, OUT)).outcome).toBe('fail');
});
