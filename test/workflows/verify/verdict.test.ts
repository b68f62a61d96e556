import { describe, expect, test } from 'vitest';
import { alertsOf } from '../../../src/report/ci/alerts.ts';
import { workflow } from '../../../src/workflows/verify/workflow.ts';
import { changedRepo, injection } from '../../support/council.ts';
import { writeFiles } from '../../support/repo.ts';
import { answer, concern, PLAN, planFolder, SEARCHES, verify } from './support.ts';

const peer = (...steps) => ({ codex: { verify: steps } });
const invented = { claim: 'It is rehearsed', pattern: 'dry run', path: 'plan.md', result: 'found' };
const backup = concern({
  line: 7,
  quote: 'Restore last night’s backup.',
  title: 'A restore forgets a day of sales',
  detail: 'Backups are nightly.',
  severity: 'low',
});

test.each([
  ['a high finding', [answer([concern()])], 'BLOCKED', 1],
  ['a medium finding', [answer([concern({ severity: 'medium' })])], 'CONDITIONAL', 1],
  ['two low concerns and no search', [answer([concern({ severity: 'low' }), backup], { searches: [] })], 'PASS', 1],
  ['searches that hold', [answer()], 'PASS', 1],
  [
    'a check that passed, filed as high',
    [answer([concern({ title: 'No security issues found', detail: '' })])],
    'PASS',
    1,
  ],
  [
    'a defect worded like a check that passed',
    [answer([concern({ title: 'With no rows the copy check passes' })]), answer([concern()])],
    'BLOCKED',
    2,
  ],
  ['garbage', ['Looks good to me!'], 'INCONCLUSIVE', 2],
  ['a bare PASS', [{ summary: 'Fine.', verdict: 'PASS' }], 'INCONCLUSIVE', 2],
  [
    'an all-clear with a forged examination',
    [{ summary: 'Fine.', examination: { cleared: [], shortfall: [], slips: [] } }],
    'INCONCLUSIVE',
    2,
  ],
  ['a timeout', [{ $fail: 'timeout' }], 'INCONCLUSIVE', 1],
  ['an invented quote', [answer([concern({ quote: 'Delete every backup afterwards.' })])], 'PASS', 2],
  [
    'a misquote that is then corrected',
    [answer([concern({ quote: 'Delete every backup.' })]), answer([concern()])],
    'BLOCKED',
    2,
  ],
  ['one concern said twice', [answer([backup, backup], { searches: [] })], 'INCONCLUSIVE', 2],
  ['one search said twice', [answer([], { searches: [SEARCHES[0], SEARCHES[0]] })], 'INCONCLUSIVE', 2],
  ['an invented search', [answer([], { searches: [...SEARCHES, invented] })], 'INCONCLUSIVE', 2],
  ['an invented search that is then dropped', [answer([], { searches: [invented] }), answer()], 'PASS', 2],
  [
    'a blocker that is sent back, and then an outage',
    [answer([concern()], { searches: [] }), { $fail: 'timeout' }],
    'BLOCKED',
    2,
  ],
  ['a proven blocker beside an invented search', [answer([concern()], { searches: [invented] })], 'BLOCKED', 2],
])('%s', async (_name, steps, verdict, turns) => {
  const { result, seatRegistry } = await verify(peer(...steps));
  expect([result.verdict, seatRegistry.calls.length]).toEqual([verdict, turns]);
  expect(result.cleared).not.toContainEqual(invented);
});

test('the peer is told which search failed, and why', async () => {
  const { seatRegistry } = await verify(peer(answer([], { searches: [invented] })));
  expect(seatRegistry.calls[1].prompt).toContain('the search for "dry run" in plan.md does not hold: it is not there');
});

test('the floor runs first, and its hit blocks though the peer is out', async () => {
  const repo = changedRepo().commit({ 'a.js': 'jwt.sign(user, key, { algorithm: "none" });\n' });
  const { result, seatRegistry } = await verify(peer({ $fail: 'timeout' }), {
    folder: repo.root,
    selection: { kind: 'branch' },
  });
  expect(result).toMatchObject({ verdict: 'BLOCKED', complete: false });
  expect(seatRegistry.calls[0].prompt).toMatch(/Already dealt with[^#]*a\.js:1/);
});

test('searches of a change cover its unchanged files', async () => {
  const repo = changedRepo()
    .commit({ 'src/route.js': 'users(db, request.id);\n' })
    .write({ 'src/db.js': `${injection().quote}\n` });
  const searches = [{ claim: 'Nothing calls it', pattern: 'users(db, request', path: 'src', result: 'not_found' }];
  const { result } = await verify(peer(answer([], { searches })), {
    folder: repo.root,
    selection: { kind: 'uncommitted' },
  });
  expect(result.reasons[0]).toContain('it does stand in src/route.js');
});

test('a blocker on code outside the change leaves it inconclusive until the peer rules on it', async () => {
  const caller = concern({ path: 'src/route.js', line: 1, quote: 'users(db, request.id);' });
  const repo = changedRepo()
    .commit({ 'src/route.js': `${caller.quote}\n` })
    .write({ 'plan.md': PLAN });
  const options = { folder: repo.root, selection: { kind: 'uncommitted' }, task: 'T-1' };
  expect((await verify(peer(answer([caller])), options)).result.verdict).toBe('INCONCLUSIVE');
  const responses = [{ finding: 'F1', stance: 'dispute', reason: 'The plan does not touch it.' }];
  expect((await verify(peer(answer([], { responses })), options)).result.verdict).toBe('PASS');
});

describe('iterations', () => {
  const series = () => ({ folder: planFolder(), task: 'T-1', stage: 'plan' });

  test('see the earlier findings, which silence does not fix, and end after three', async () => {
    const options = series();
    expect((await verify(peer(answer([concern()])), options)).result).toMatchObject({
      iteration: 1,
      total_new_findings: 1,
    });

    const second = await verify(peer(answer()), options);
    expect(second.seatRegistry.calls[0].prompt).toContain('F1 [high, correctness] plan.md:3: Orders are lost');
    expect(second.result).toMatchObject({ iteration: 2, verdict: 'BLOCKED', total_new_findings: 0 });

    writeFiles(options.folder, {
      'plan.md': PLAN.replace('Drop the old table first.', 'Copy every row, and compare.'),
    });
    const { result } = await verify(peer(answer()), options);
    expect(result).toMatchObject({ iteration: 3, verdict: 'PASS', findings: [{ id: 'F1', status: 'fixed' }] });

    await expect(verify(peer(answer()), options)).rejects.toThrow('has had its 3 iterations');
    expect((await verify(peer(answer()), { ...options, stage: 'code' })).result.iteration).toBe(1);
  });

  test.each([
    ['Rehearse the restore on a copy.', 'PASS'],
    ['A line that is not in the plan.', 'BLOCKED'],
  ])('close an omission only on a quote of its fix: %s', async (quote, verdict) => {
    const options = series();
    await verify(peer(answer([concern({ line: 5, quote: '## Rollback', title: 'The restore is untested' })])), options);
    writeFiles(options.folder, { 'plan.md': `${PLAN}Rehearse the restore on a copy.\n` });
    const responses = [
      { finding: 'F1', stance: 'dispute', reason: 'It is there now.', path: 'plan.md', line: 8, quote },
    ];
    expect((await verify(peer(answer([], { responses })), options)).result.verdict).toBe(verdict);
  });

  test.each([
    ['Begin by removing what is obsolete.', 'BLOCKED', 1],
    [null, 'INCONCLUSIVE', 2],
  ])('never pass a reworded blocker that the peer upholds, quoting %j', async (quote, verdict, turns) => {
    const options = series();
    await verify(peer(answer([concern()])), options);
    writeFiles(options.folder, {
      'plan.md': PLAN.replace('Drop the old table first', 'Begin by removing what is obsolete'),
    });
    const responses = [{ finding: 'F1', stance: 'agree', reason: 'Only reworded.', quote }];
    const { result, seatRegistry } = await verify(peer(answer([], { responses, searches: [SEARCHES[0]] })), options);
    expect([result.verdict, seatRegistry.calls.length]).toEqual([verdict, turns]);
  });

  test('remember a blocker that came with an invented search', async () => {
    const options = series();
    await verify(peer(answer([concern()], { searches: [invented] })), options);
    expect((await verify(peer(answer()), options)).result).toMatchObject({ iteration: 2, verdict: 'BLOCKED' });
  });

  test('keep a blocker whose line has been committed since', async () => {
    const repo = changedRepo().write({ 'plan.md': PLAN });
    const options = { ...series(), folder: repo.root, selection: { kind: 'uncommitted' } };
    await verify(peer(answer([concern()])), options);
    repo.commit({ 'plan.md': PLAN }).write({ 'notes.md': 'Another matter.\n' });
    for (const iteration of [2, 3])
      expect((await verify(peer(answer()), options)).result).toMatchObject({ iteration, verdict: 'BLOCKED' });
  });

  test('are not used up by an outage or by the floor alone', async () => {
    const options = series();
    await verify(peer({ $fail: 'timeout' }), options);
    const floor = await verify(peer(answer()), { ...options, floorOnly: true });
    expect(floor.result.coverage.reviewed).toEqual([]);
    expect([floor.result.verdict, floor.seatRegistry.calls]).toEqual(['PASS', []]);
    expect((await verify(peer(answer()), options)).result.iteration).toBe(1);
  });

  test('count an outage once it is resumed', async () => {
    const options = series();
    const { state, folders, seatRegistry } = await verify(peer({ $fail: 'timeout' }, answer([concern()])), options);
    const session = await workflow.resume(state.id, { folders, seatRegistry });
    await session.settled().finally(() => session.context.lifetime.end());
    expect((await verify(peer(answer()), options)).result).toMatchObject({ iteration: 2, verdict: 'BLOCKED' });
  });

  test('are taken one at a time', async () => {
    const options = series();
    let refusal;
    const meanwhile = async () => {
      refusal = await verify(peer(answer()), options).catch((error) => error.message);
      return answer();
    };
    await verify(peer(meanwhile), options);
    expect(refusal).toContain('is being verified already');
  });
});

test('the floor checks alone can pass, but never read as a clean review', async () => {
  const { result } = await verify({}, { floorOnly: true });
  expect(result).toMatchObject({ outcome: 'pass', complete: false });
  expect(alertsOf(result)).toMatchObject([{ rule: 'run/not-reviewed', severity: 'medium' }]);
});
