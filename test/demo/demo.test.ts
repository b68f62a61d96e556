import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { DEMO_REQUEST, openDemo } from '../../src/demo/councils.ts';
import { replacementOf } from '../../src/engine/replacement.ts';
import { resultOf } from '../../src/report/result/result.ts';
import { council, councilJson } from '../support/cli.ts';
import { tempFolder } from '../support/repo.ts';

async function play(preset = null) {
  const councils = await openDemo({ pace: 0 });
  onTestFinished(() => councils.close());
  const session = await councils.convene(DEMO_REQUEST, preset);
  await session.settled();
  return { councils, session };
}

async function fix(councils, session, findings) {
  const building = await councils.fix({ source: session.run, findings, builder: null });
  await building.settled();
  const { patch, session: review } = building.review;
  return { patch, result: resultOf(review.run.state) };
}

const statusesOf = ({ findings }) => Object.fromEntries(findings.map(({ id, status }) => [id, status]));

test('every preset has a debate that comes to a verdict, and takes another round', async () => {
  const { councils, session: first } = await play();
  const verdicts = {};
  let session = first;
  for (const { name } of await councils.presets()) {
    session = await councils.switchPreset(session, name);
    await session.settled();
    await session.send({ type: 'round', question: 'Why?', finding: 'F2' });
    await session.settled();
    const { state } = session.run;
    const result = resultOf(state);
    expect(result).toMatchObject({ preset: name, scripted: true, synthesis: expect.stringContaining('no answer') });
    expect(result.outcome).not.toBe('inconclusive');
    expect(state.turns.filter(({ status }) => status !== 'answered')).toEqual([]);
    expect(state.notices).toEqual([]);
    if (name !== 'code-review') expect(Object.values(statusesOf(result))).not.toContain('unverified');
    if (state.subject.kind !== 'question') expect(state.findings.some((one) => replacementOf(one, state))).toBe(true);
    verdicts[name] = result.choices?.split ? `split, ${result.choices.chairman}` : result.verdict;
  }
  expect(verdicts).toEqual({
    'code-review': 'D',
    default: 'split, Postgres',
    investment: 'Hold',
    'market-regime': 'Neutral',
    planning: 'Major Revise',
    'project-gate': 'Go with Conditions',
    'risk-assessment': 'High',
  });
  expect((await councils.switchPreset(session, 'code-review')).id).toBe(first.id);

  expect((await councils.prepare(DEMO_REQUEST, 'planning')).subject.description).toBe('docs/checkout.md');
  expect((await councils.prepare('Should we use Rust?', null)).subject.problem).toContain('no script');
  await expect(councils.convene('Review this change for typos', null)).rejects.toThrow('no script');
  await expect(councils.convene(DEMO_REQUEST, 'default', { kind: 'branch' })).rejects.toThrow('no script');
});

test('the builder mends the findings that it is given, and the review follows the code', async () => {
  const { councils, session } = await play();
  await session.send({ type: 'accept', finding: 'F3' });
  const some = await fix(councils, session, ['F2', 'F3', 'F4']);
  expect(some.patch.text.match(/^\+\+\+ .*/gm)).toEqual([
    '+++ b/CHANGELOG.md',
    '+++ b/src/auth.mjs',
    '+++ b/src/queue.mjs',
  ]);
  expect(some.result.outcome).toBe('fail');
  expect(statusesOf(some.result)).toMatchObject({
    F1: 'standing',
    F2: 'fixed',
    F3: 'fixed',
    F5: 'standing',
    F6: 'standing',
  });
  await some.patch.discard();

  const all = await fix(councils, session, ['F1', 'F2', 'F3', 'F5', 'F6']);
  expect(all.result.outcome).toBe('pass');
  expect(statusesOf(all.result)).toMatchObject({ F1: 'fixed', F2: 'fixed', F5: 'fixed', F6: 'fixed' });
  await all.patch.apply();
  expect(readFileSync(join(councils.context.folders.cwd, 'src/db.mjs'), 'utf8')).toContain('lower($1)');
  const again = await councils.convene(DEMO_REQUEST, null);
  await again.settled();
  expect(resultOf(again.run.state)).toMatchObject({ outcome: 'pass', findings: [] });
});

test('a document is mended too', async () => {
  const { councils, session } = await play('planning');
  const { patch, result } = await fix(councils, session, []);
  expect(patch.text).toContain('+- The payment provider keeps each card.');
  expect(result).toMatchObject({ outcome: 'pass', verdict: 'Recommend' });
});

test('a phase run bounces and passes, and leaves nothing behind', async () => {
  const folder = tempFolder();
  const env = { HOME: folder, TMPDIR: folder, COUNCIL_HOME: join(folder, 'council') };
  const { json, exitCode } = await councilJson(['demo', 'phase'], { cwd: folder, env });
  expect(json.decisions.map(({ decision }) => decision)).toEqual(['PATCH_REQUIRED', 'PASS', 'PASS']);
  expect([exitCode, json.scripted, readdirSync(folder)]).toEqual([0, true, []]);
});

test('a pair is blocked and then passes, and a kept one can be merged', async () => {
  const cwd = tempFolder();
  const { json } = await councilJson(['demo', 'pair', '--keep', '.'], { cwd });
  expect(json).toMatchObject({ verdicts: [{ verdict: 'BLOCK' }, { verdict: 'PASS' }], verification: 'passed' });
  expect((await council(['pair', 'list'], { cwd })).stdout).toContain('voices are scripted');
  await council(['pair', 'done', 'impl'], { cwd });
  expect(readFileSync(join(cwd, 'src/shipping.mjs'), 'utf8')).toContain('cents >= FREE_FROM');
});
