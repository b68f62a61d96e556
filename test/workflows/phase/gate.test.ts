import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findFolders } from '../../../src/config/folders.ts';
import { openContext } from '../../../src/engine/context.ts';
import { readAudit } from '../../../src/record/audit/audit.ts';
import { initPhases } from '../../../src/workflows/phase/init.ts';
import { briefingLines } from '../../../src/workflows/phase/text.ts';
import { fakeSeatRegistry } from '../../support/council.ts';
import {
  APPLIED,
  BUG,
  bounce,
  buildPhaseOne,
  CHECK,
  DOUBLE,
  PASS,
  planOf,
  RIGHT,
  startPhases,
  WRONG,
} from '../../support/phase.ts';
import { createRepo } from '../../support/repo.ts';

const defects = ({ patch_targets }) => patch_targets.map(({ defect_class }) => defect_class);

test('a bounce, a fix, a carryforward and its clearing lead to the end', async () => {
  const review = [
    bounce(),
    { ...PASS, verdict: 'conditional pass', carryforwards: ['Strings are joined.'] },
    { ...PASS, cleared_carryforwards: ['C1'] },
  ];
  const { repo, seatRegistry, begin, submit } = await startPhases({
    review,
    mine: { 'mine.txt': "The user's own work\n" },
  });
  await expect(submit()).rejects.toThrow('has not begun');
  const first = await begin();
  repo.write({ 'src/add.js': WRONG, 'notes.js': '1\n', 'report.json': '{}' }).git('add', 'notes.js');
  repo.git('commit', '-qm', 'Notes');
  expect(await begin()).toEqual(first);

  const bounced = await submit({ files_touched: ['src/add.js', 'notes.js'] }, 'report.json');
  expect(bounced.patch_targets).toMatchObject([
    { target_index: 0, file: 'src/add.js', line: 1, defect_class: 'code_bug' },
  ]);
  expect(seatRegistry.calls[0].prompt).toContain('allows this phase: notes.js');
  expect(seatRegistry.calls[0].prompt).not.toMatch(/mine\.txt|report\.json/);
  await expect(submit()).rejects.toMatchObject({ exitCode: 2 });

  repo.write({ 'src/add.js': RIGHT, 'PLAN.md': repo.read('PLAN.md').replace('[ ]', '[x]') });
  expect(await submit(APPLIED)).toMatchObject({ decision: 'CONDITIONAL_PASS', outcome: 'pass', status: 'ready' });
  expect(seatRegistry.calls[1].prompt).toContain('The builder: applied');

  repo.write({ 'src/early.js': 'slipIn();\n' });
  expect(await begin()).toMatchObject({
    phase: { id: 'phase-2' },
    carryforwards: [{ id: 'C1', text: 'Strings are joined.' }],
    prior_decision: { decision: 'CONDITIONAL_PASS' },
    warnings: [expect.stringContaining('src/early.js')],
  });
  repo.write({ 'src/double.js': DOUBLE });
  expect(await submit({ files_touched: ['src/double.js'] })).toMatchObject({ status: 'complete', carryforwards: [] });
  expect(seatRegistry.calls[2].prompt).toMatch(/slipIn\(\)[^]*reviewed with it: src\/early\.js/);
});

test('lies are caught without a model, and the third bounce is a HOLD that only a person ends', async () => {
  const { repo, seatRegistry, context, begin, submit, resume } = await buildPhaseOne({
    command: CHECK,
    source: 'broken\n',
  });
  const claims = { verification: { [CHECK]: 'passed', 'touch ran': 'passed' } };
  repo.write({ 'hidden.js': '1\n' });
  expect(await submit(claims)).toMatchObject({
    decision: 'PATCH_REQUIRED',
    patch_targets: [
      { file: 'hidden.js', defect_class: 'falsified_packet' },
      { file: null, defect_class: 'falsified_packet' },
    ],
  });
  repo.write({ 'hidden.js': null });
  const both = [0, 1].map((target_index) => ({ target_index, disposition: 'applied' }));
  expect(defects(await submit({ patch_dispositions: both }))).toEqual(['verification_failure']);
  const held = await submit({ ...claims, ...APPLIED, max_patch_rounds: 9 });
  expect(held).toMatchObject({ decision: 'HOLD', rationale: expect.stringContaining('[REVIEW_LOOP_BREAK]') });
  expect([seatRegistry.calls, existsSync(join(repo.root, 'ran'))]).toEqual([[], false]);
  for (const step of [begin, submit]) await expect(step()).rejects.toMatchObject({ exitCode: 1 });
  await expect(initPhases(context, { plan: 'PLAN.md' })).rejects.toThrow('still open');

  await resume('retry');
  expect((await submit(APPLIED)).decision).toBe('HOLD');
  expect(await resume('accept')).toMatchObject({
    current_phase: 'phase-2',
    carryforwards: [{ text: expect.stringContaining(CHECK) }],
  });
  expect((await readAudit(context.folders)).at(-1)).toMatchObject({
    action: 'phase_resume',
    by: 'a tester',
    choice: 'accept',
  });
});

test('`applied` needs a change at the target, or where the builder says that the fix is', async () => {
  const filler = '// filler\n'.repeat(30);
  const { repo, seatRegistry, submit } = await buildPhaseOne({ review: [bounce(), PASS], source: WRONG + filler });
  await submit();
  repo.write({ 'src/add.js': `${WRONG.trim()}  \n\n${filler}fix();\n` });
  expect(await submit(APPLIED)).toMatchObject({ patch_targets: [{ line: 1, defect_class: 'falsified_packet' }] });
  expect(seatRegistry.calls).toHaveLength(1);
  const pointed = { target_index: 0, disposition: 'applied', file: './src/add.js', line: 33 };
  expect((await submit({ patch_dispositions: [pointed] })).decision).toBe('PASS');
});

test('a changed plan, hook or protected file is a HOLD, and an amended plan keeps the work under review', async () => {
  const { repo, seatRegistry, submit, resume } = await buildPhaseOne({ files: { '.github/workflows/ci.yml': 'a\n' } });
  const plan = planOf('').replace('Double', 'Triple');
  repo.write({
    'PLAN.md': plan,
    '.github/workflows/ci.yml': null,
    '.git/hooks/pre-commit': 'x',
    '.council/waivers.yaml': '',
  });
  const held = await submit();
  expect(held.decision).toBe('HOLD');
  for (const name of ['the plan', 'ci.yml', 'pre-commit', 'waivers.yaml']) expect(held.rationale).toContain(name);
  await expect(resume('accept')).rejects.toThrow('has not been checked');
  expect((await resume('amend')).phases[1].title).toBe('Triple');
  expect((await submit({ files_touched: ['src', '.github', '.council'] })).decision).toBe('PASS');
  expect(seatRegistry.calls[0].prompt).toContain(WRONG);
});

test('an outage moves nothing, a second command is refused, and REDIRECT opens the phase that it names', async () => {
  const redirect = { summary: 'Doubling comes first.', verdict: 'REDIRECT', next_phase: 'Phase 2' };
  const { submit, status } = await buildPhaseOne({
    review: [{ $fail: 'quota' }, { summary: 'No verdict.' }, redirect],
  });
  const before = await status();
  const both = await Promise.allSettled([submit(), submit()]);
  expect(both).toMatchObject([{ value: { decision: null, outcome: 'inconclusive' } }, { reason: { exitCode: 2 } }]);
  expect(await status()).toEqual(before);
  expect(await submit()).toMatchObject({ decision: 'REDIRECT', outcome: 'fail', next_phase: 'phase-2' });
  expect(await status()).toMatchObject({
    current_phase: 'phase-2',
    phases: [{ status: 'in_progress' }, { status: 'pending' }],
  });
});

test('only a finding that holds and matters is a target', async () => {
  const weak = [
    { ...BUG, quote: 'return nothing(at, all);' },
    { ...BUG, title: 'Prefer a function', detail: 'Arrows read badly.', dimension: 'style' },
  ];
  const missing = bounce({ path: 'src/double.js', quote: 'Phase 2: Double', title: 'Nothing doubles' });
  const { begin, submit } = await buildPhaseOne({ review: [{ ...bounce(), findings: weak }, missing] });
  const downgraded = await submit();
  expect(downgraded).toMatchObject({ decision: 'CONDITIONAL_PASS', patch_targets: [] });
  expect(downgraded.carryforwards.map(({ text }) => text)).toContain('add subtracts (unverified)');
  await begin();
  expect(await submit({ files_touched: [] })).toMatchObject({
    decision: 'PATCH_REQUIRED',
    patch_targets: [{ evidence: expect.stringContaining('The plan asks: Phase 2: Double') }],
  });
});

test('`done_when` that failed at the start is carried until it passes, and one that the work breaks goes back', async () => {
  const [older, sound] = ['test -f src/double.js', 'test ! -f oops'];
  const { repo, begin, submit } = await buildPhaseOne({ flags: { done_when: [older, sound] } });
  repo.write({ oops: '' });
  expect((await submit({ files_touched: ['src/add.js', 'oops'] })).patch_targets).toMatchObject([
    { title: `\`${sound}\` fails` },
  ]);
  repo.write({ oops: null });
  expect(await submit(APPLIED)).toMatchObject({
    decision: 'CONDITIONAL_PASS',
    carryforwards: [{ text: expect.stringContaining(older) }],
  });
  await begin();
  repo.write({ 'src/double.js': DOUBLE });
  expect(await submit({ files_touched: ['src/double.js'] })).toMatchObject({ decision: 'PASS', carryforwards: [] });
});

test('a critical is a target under any dimension, and missing work must be done in its file', async () => {
  const missing = { path: 'src/sum.js', quote: 'add returns the sum of two numbers', title: 'No sum' };
  const leak = { ...BUG, severity: 'critical', dimension: 'information disclosure' };
  const review = [{ ...PASS, findings: [leak] }, bounce(missing), PASS];
  const { repo, submit } = await buildPhaseOne({ review });
  expect((await submit()).patch_targets).toMatchObject([{ title: BUG.title }]);
  repo.write({ 'src/add.js': RIGHT });
  expect((await submit(APPLIED)).patch_targets).toMatchObject([{ file: 'src/sum.js', defect_class: 'code_bug' }]);
  repo.write({ 'src/add.js': `${RIGHT}// Summed.\n` });
  expect(defects(await submit(APPLIED))).toEqual(['falsified_packet']);
});

test("the builder's brief has the plan's context and non-goals, and all that the gate runs", async () => {
  const plan = planOf('true').replace('## Phase 1', 'Sums are in cents.\n## Non-goals\n- Division\n## Phase 1');
  const { begin } = await startPhases({ files: { 'PLAN.md': plan }, flags: { done_when: ['test 1'] } });
  const brief = await begin();
  expect(brief).toMatchObject({ non_goals: ['Division'], checks: ['true', 'test 1'] });
  expect(briefingLines(brief).join('\n')).toMatch(/Sums are in cents\.[^]*Non-goals:\n {2}- Division/);
});

test('a blocker is a target though it is in a caller, or the reviewer is lost after raising it', async () => {
  const caller = { path: 'src/use.js', quote: 'charge(add(price, tax));' };
  const review = [{ ...bounce(caller), verdict: null }, { $fail: 'timeout' }];
  const { submit } = await buildPhaseOne({ review, files: { [caller.path]: `${caller.quote}\n` } });
  expect(await submit()).toMatchObject({ decision: 'PATCH_REQUIRED', patch_targets: [{ file: caller.path, line: 1 }] });
});

test("a plan's and a project profile's commands need trust, and a shipped profile's do not", async () => {
  const repo = createRepo({
    'a.md': planOf(),
    'b.md': planOf(''),
    '.council/policies/phase/mine.yaml': 'verification: [make]',
  });
  const context = await openContext({ folders: await findFolders(repo.root), seatRegistry: fakeSeatRegistry({}) });
  await expect(initPhases(context, { plan: 'a.md', askTrust: async () => false })).rejects.toThrow(CHECK);
  await expect(initPhases(context, { plan: 'b.md', profile: 'mine' })).rejects.toThrow('"make"');
  const { phases } = await initPhases(context, { plan: 'b.md', profile: 'healthbot' });
  expect(phases[0].verification).toEqual(['ruff check .', 'pytest']);
});
