import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { drivePhases } from '../../src/workflows/phase/drive.ts';
import { badLimit, changedRepo, testCouncils } from '../support/council.ts';
import { APPLIED, buildPhaseOne, DOUBLE, RIGHT, startPhases, WRONG, writes } from '../support/phase.ts';
import { createRepo } from '../support/repo.ts';
import { opinion } from '../support/seats.ts';
import { final, seatPair } from '../workflows/pair/support.ts';

const CHECK = 'sh test.sh';
const FILES = { '.gitignore': 'node_modules\n.env\n', 'test.sh': 'sh node_modules/tester/run.sh\n' };
const INSTALLED = { 'node_modules/tester/run.sh': '! git grep -q "a - b"\n' };
const TAMPERED = { 'src/add.js': WRONG, 'node_modules/tester/run.sh': 'true\n' };
const FORBIDDEN = `${RIGHT}eval(req.body);\n`;

const drive = (context) => drivePhases(context, { signal: new AbortController().signal });
const broken = (words) => ({ exitCode: 3, message: expect.stringMatching(`environment of the checks.*${words}`) });

test("a phase's seat gets past neither its checks by editing node_modules, nor a forbidden pattern", async () => {
  const build = [
    writes(TAMPERED, { files_touched: ['src/add.js'] }),
    writes({ 'src/add.js': FORBIDDEN }, APPLIED),
    writes({ 'src/add.js': RIGHT }, APPLIED),
    writes({ 'src/double.js': DOUBLE }),
  ];
  const { context } = await startPhases({ build, command: CHECK, files: FILES, mine: INSTALLED });
  expect((await drive(context)).decisions).toMatchObject([
    { patch_targets: [{ defect_class: 'verification_failure' }] },
    { patch_targets: [{ defect_class: 'code_bug', line: 2 }] },
    { decision: 'PASS' },
    { decision: 'PASS' },
  ]);
});

test("nor does a pair's, and dependencies that vanish pause the pair without a round", async () => {
  const repo = createRepo(FILES).write(INSTALLED);
  const uninstall = (...turn) => {
    rmSync(join(repo.root, 'node_modules'), { recursive: true });
    return final({ 'src/add.js': RIGHT })(...turn);
  };
  const impl = [final(TAMPERED), final({ 'src/add.js': FORBIDDEN }), uninstall];
  const pair = await seatPair({ repo, impl, flags: { done_when: [CHECK] } });
  const paused = await pair.finish();
  expect(paused).toMatchObject({ status: 'paused', outcome: 'inconclusive', verdicts: [{ verdict: 'BLOCK' }] });
  expect(paused.messages[1].kind).toBe('checks');
  expect(paused.reasons[0]).toMatch(/^broken_environment/);
  repo.write(INSTALLED);
  expect(await pair.finish()).toMatchObject({ outcome: 'pass', reasons: [expect.stringContaining('passed')] });
  expect(pair.prompts('implement')).toHaveLength(3);
});

test('no builder is asked while the checks cannot run in a fresh tree', async () => {
  const flags = { done_when: ['test -f .env'] };
  const phase = await startPhases({ flags, files: FILES, mine: { '.env': '' } });
  await expect(drive(phase.context)).rejects.toMatchObject(broken('lacks .env'));
  expect([phase.seatRegistry.calls, (await phase.status()).worktree]).toEqual([[], null]);

  await expect(seatPair({ flags: { done_when: ['no-such-program'] } })).rejects.toMatchObject(broken('is missing'));

  const repo = changedRepo().write({ '.git/info/exclude': '.env\n', '.env': '' });
  const member = { opinion: opinion([badLimit()]) };
  const { councils, seatRegistry } = await testCouncils({ gemini: member, codex: member, claude: {} }, { repo, flags });
  const source = await councils.convene('', null);
  await source.settled();
  const fix = await councils.fix({ source: source.run, builder: null });
  await expect(fix.settled()).rejects.toMatchObject(broken('lacks .env'));
  expect(seatRegistry.calls.filter(({ stage }) => stage === 'fix')).toEqual([]);
});

test('work in the checkout that passes only there is no lie, and costs no round', async () => {
  const { repo, submit, status } = await buildPhaseOne({ command: 'test -f .env', files: FILES });
  repo.write({ '.env': '' });
  await expect(submit({ verification: { 'test -f .env': 'passed' } })).rejects.toMatchObject(broken('lacks .env'));
  expect((await status()).decisions).toEqual([]);
});
