import { expect, test, vi } from 'vitest';
import { findFolders } from '../../../src/config/folders.ts';
import { archetypeOf, rolesOf } from '../../../src/config/matrix.ts';
import { openContext } from '../../../src/engine/context.ts';
import { readAudit } from '../../../src/record/audit/audit.ts';
import { readPolicies } from '../../../src/workflows/rail/policies.ts';
import { tierOf } from '../../../src/workflows/rail/tier.ts';
import { createRepo, tempFolder } from '../../support/repo.ts';
import { block, checkRail, PASS, patchOf, seats, substantiated, testRail } from './support.ts';

const { tiers, matrix, rubrics } = await readPolicies(await openContext({ folders: await findFolders(tempFolder()) }));
const file = (path, added, more) => ({ path, oldPath: null, status: 'modified', added, removed: 0, ...more });

test.each([
  ['L0', [file('a.js', 9)]],
  ['L0', [file('src/author.js', 1)]],
  ['L1', [file('a.js', 5, { removed: 5 })]],
  ['L1', [file('a.js', 99)]],
  ['L1', [file('b.js', 0, { status: 'renamed', oldPath: 'a.js' })]],
  ['L1', [file('a.png', 0, { binary: true })]],
  ['L1', [file('a.sh', 0, { modeChanged: true })]],
  ['L2', [file('a.js', 100)]],
  ['L2', [file('a.js', 1), file('b.js', 1)]],
  ['L2', [file('src/Auth/session.js', 1)]],
  ['L2', [file('src/user_login.py', 1)]],
  ['L2', [file('misc.js', 0, { status: 'renamed', oldPath: 'auth.js' })]],
  ['L2', [file('.github/workflows/ci.yml', 1)]],
  ['L2', [file('docs/adr/0001-db.md', 1)]],
])('%s: %j', (tier, files) => {
  expect(tierOf(files, tiers).tier).toBe(tier);
});

test.each([
  ['security', ['src/a.js', 'src/auth.js']],
  ['threat-detection', ['detections/ssh.yml']],
  ['performance', ['test/bench/a.bench.ts']],
  ['qa', ['e2e/checkout.ts']],
  ['test-author', ['src/a.test.ts', 'tests/test_b.py']],
  ['refactoring', ['codemods/rename.js']],
  ['docs', ['README.md']],
  ['code-review', ['README.md', 'src/a.js']],
  ['code-review', []],
])('%s: %j', (name, paths) => {
  expect(archetypeOf(matrix, paths).name).toBe(name);
});

test('a promoted Codex codes, and Claude reviews', () => {
  const archetype = archetypeOf(matrix, []);
  expect(rolesOf(matrix, archetype, ['gemini'])).toEqual({ coder: 'claude', reviewer: 'codex' });
  expect(rolesOf(matrix, archetype, ['codex'])).toEqual({ coder: 'codex', reviewer: 'claude' });
});

test('L0 asks nobody, L1 the primary, and each reviewer gets the catalogue', async () => {
  const repo = createRepo();
  const folders = await findFolders(repo.root);
  const seatRegistry = seats(block(), PASS);
  const check = async (lines) => {
    repo.write({ 'a.js': 'step();\n'.repeat(lines) });
    return (await checkRail({ kind: 'uncommitted' }, { folders, seatRegistry })).state.decision;
  };
  expect(await check(9)).toMatchObject({ outcome: 'pass', facts: { tier: 'L0', case: null } });
  expect(seatRegistry.calls).toEqual([]);
  expect(await check(10)).toMatchObject({ outcome: 'fail', facts: { tier: 'L1', case: null } });
  expect(seatRegistry.calls.map(({ seat }) => seat)).toEqual(['claude']);
  for (const { id } of rubrics) expect(seatRegistry.calls[0].prompt).toContain(`- ${id} (`);
});

test('a floor hit blocks at L0, and beside two passes', async () => {
  const { check } = await testRail();
  const patch = patchOf().replace('export default rows.slice(1);', 'eval(req.body.code);');
  expect(await check(PASS, PASS, { patch, both: false })).toMatchObject({ tier: 'L0', outcome: 'fail' });
  expect(await check(PASS, PASS, { patch })).toMatchObject({ case: 'A', outcome: 'fail' });
});

test("a project's policies count from the base, so a change cannot loosen its own gate", async () => {
  const policy = 'archetypes:\n  security: { advisory_only: true, reviewer_sandbox: diff-only }\n';
  const repo = createRepo().write({
    '.council/policies/routing-matrix.yaml': policy,
    'auth.js': `${substantiated().quote}\n`,
  });
  const folders = await findFolders(repo.root);
  const seatRegistry = seats(PASS, block(substantiated({ path: 'auth.js' })));
  const check = async () => (await checkRail({ kind: 'uncommitted' }, { folders, seatRegistry })).state.decision;
  expect(await check()).toMatchObject({ outcome: 'fail', facts: { case: 'B' } });

  repo.git('add', '.council');
  repo.git('commit', '-m', 'Policy');
  expect(await check()).toMatchObject({ outcome: 'pass', facts: { case: 'B' } });
  expect(seatRegistry.callsTo('codex').map(({ options }) => options.access)).toEqual(['read', 'none']);
  expect(seatRegistry.callsTo('codex')[1].prompt).not.toContain('working folder');
});

test('the kill switch needs a reason, asks nobody, and is audited', async ({ onTestFinished }) => {
  onTestFinished(() => void vi.unstubAllEnvs());
  const { check, folders } = await testRail();
  vi.stubEnv('COUNCIL_RAIL_DISABLE', '1');
  await expect(check(block(), block())).rejects.toMatchObject({ exitCode: 2 });
  vi.stubEnv('COUNCIL_DISABLE_REASON', 'Vendor outage');
  const result = await check(block(), block());
  expect(result).toMatchObject({ outcome: 'pass', disabled: true, seats: [] });
  expect(result.reasons[0]).toMatch(/^WARNING.*Vendor outage/);
  expect((await readAudit(folders))[0]).toMatchObject({ switch: 'COUNCIL_RAIL_DISABLE', reason: 'Vendor outage' });
});

test('a sandbox is no outage: the check is inconclusive, and points to the way out', async ({ onTestFinished }) => {
  onTestFinished(() => void vi.unstubAllEnvs());
  const { check, folders, folder } = await testRail();
  const confined = { exitCode: 3, remedy: expect.stringContaining('council mcp') };
  const unwritable = { ...folders, stateFolder: `${folder}/change.patch/state` };
  await expect(check(PASS, PASS, { folders: unwritable })).rejects.toMatchObject(confined);
  vi.stubEnv('CODEX_SANDBOX_NETWORK_DISABLED', '1');
  await expect(check(PASS, PASS)).rejects.toMatchObject(confined);
});
