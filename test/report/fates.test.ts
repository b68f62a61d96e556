import { expect, test } from 'vitest';
import { appendAudit, readAudit } from '../../src/record/audit/audit.ts';
import { summarizeFates } from '../../src/report/fates.ts';
import { triageStored } from '../../src/workflows/triage.ts';
import { council } from '../support/cli.ts';
import { block, otherSubstantiated, PASS, patchOf, substantiated, testRail } from '../workflows/rail/support.ts';

test('findings count once each, by the independence of their review and by their fate', async () => {
  const { check, label, ask, wait, folder, folders, world } = await testRail();
  const on = (table, more) => [block(substantiated(more, table)), { patch: patchOf(table) }];
  const vetoed = (table, more) => check(on(table, more)[0], PASS, on(table)[1]);
  const say = ({ run }, ...intents) => triageStored(folders, run, intents);
  const override = { type: 'override', outcome: 'pass', reason: 'A hotfix' };
  await vetoed('old');
  wait(31 * 24);

  await label(await check(PASS, block(substantiated(), otherSubstantiated())), 'fp', { findings: ['F1'] });
  await check(PASS, block(substantiated()));
  await say(await vetoed('keys'), { type: 'dismiss', finding: 'F1', reason: 'The id is ours' });
  await say(await vetoed('orders'), override);
  const undone = await vetoed('items');
  for (const intent of [override, { type: 'undo' }]) await say(undone, intent);
  await vetoed('carts', { quote: 'const invented = nothing.likeThis(atAll);' });

  // A council as 0.1.0 recorded it: finished twice, reused, and then reviewed again by other seats.
  const { independence: _none, ...review } = (await readAudit(folders)).find(({ action }) => action === 'review');
  const raised = (a, b) => [
    { fingerprint: 'a', status: a },
    { fingerprint: 'b', status: b },
  ];
  const first = {
    ...review,
    mac: undefined,
    run: 'r1',
    seats: [{ seat: 'x', findings: raised('standing', 'refuted') }],
  };
  const later = {
    run: 'r3',
    independence: 'same_model',
    seats: [{ seat: 'y', findings: [] }],
    inherited: raised('fixed', 'refuted'),
  };
  for (const more of [{}, {}, { run: 'r2', reused: 'r1' }, later])
    await appendAudit(folders, { ...first, ...more }, world);

  expect((await ask(summarizeFates)).groups).toMatchObject([
    {
      independence: 'cross_vendor',
      reviews: 6,
      raised: 6,
      stood: 2,
      labelled_fp: 1,
      dismissed: 1,
      overridden: 1,
      uncounted: 1,
    },
    { independence: 'cross_family', reviews: 0, raised: 0 },
    { independence: 'same_model', reviews: 1, raised: 0 },
    { independence: 'unknown', reviews: 1, raised: 2, fixed: 1, refuted: 1 },
  ]);
  expect((await council(['audit', 'findings'], { cwd: folder })).stdout).toMatch(/UNKNOWN[^]*  fixed +0 +0 +0 +1\n/);
});
