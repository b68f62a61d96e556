import { Command } from 'commander';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { define } from '../../../src/cli/commands/rail.ts';
import { alertsOf } from '../../../src/report/ci/alerts.ts';
import { headline } from '../../../src/report/words/run.ts';
import * as registries from '../../../src/seats/registry.ts';
import { fakeSeatRegistry } from '../../support/council.ts';
import { tempFolder, writeFiles } from '../../support/repo.ts';
import { block, checkRail, otherSubstantiated, PASS, patchOf, seats, substantiated, testRail } from './support.ts';

const ANSWERS = {
  pass: PASS,
  proven: block(substantiated()),
  'no citation': block(substantiated({ quote: 'const invented = nothing.likeThis(atAll);' })),
  'no rubric': block(substantiated({ rubric_id: 'bad-vibes' })),
  'only P2': block(substantiated({ severity: 'medium' })),
  timeout: { $hang: true },
  invalid: 'Looks fine to me!',
};

// A row for each answer of the primary, and a column for each answer of the peer, both in the order above.
const TABLE = `
  A  B  B' B' B' F  F
  C  D  D  D  D  C  C
  C  D  D  D  D  C  C
  C  D  D  D  D  C  C
  C  D  D  D  D  C  C
  F  B  F  F  F  F  F
  F  B  F  F  F  F  F`;

const names = Object.keys(ANSWERS);
const pairings = TABLE.trim()
  .split(/\s+/)
  .map((expected, index) => [names[Math.floor(index / names.length)], names[index % names.length], expected]);

afterEach(() => {
  vi.restoreAllMocks();
  process.exitCode = undefined;
});

/** The command line from its arguments to its output and exit code, in this process: 49 starts of Node would be slow. */
async function railCheck(primary, peer, ...args) {
  const folder = tempFolder();
  writeFiles(folder, { 'change.patch': patchOf(), 'config.yaml': primary.$hang || peer.$hang ? 'timeout: 0.05' : '' });
  process.env.COUNCIL_HOME = tempFolder();
  vi.spyOn(registries, 'createSeatRegistry').mockReturnValue(seats(primary, peer));
  let stdout = '';
  vi.spyOn(process, 'cwd').mockReturnValue(folder);
  vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  vi.spyOn(process.stdout, 'write').mockImplementation((text, done) => {
    stdout += text;
    done?.();
  });
  const rail = new Command().enablePositionalOptions().exitOverride();
  define(rail);
  const fixed = 'check --patch change.patch --p0 --config config.yaml --format json'.split(' ');
  await rail.parseAsync([...fixed, ...args], { from: 'user' });
  return { ...JSON.parse(stdout), exitCode: process.exitCode };
}

describe('through the command line', () => {
  test.each(pairings)('primary: %s, peer: %s → case %s', async (primary, peer, expected) => {
    const blocks = ['B', 'C', 'D'].includes(expected);
    expect(await railCheck(ANSWERS[primary], ANSWERS[peer])).toMatchObject({
      tier: 'L2',
      case: expected,
      rail: { escalate: expected === 'D' },
      outcome: blocks ? 'fail' : 'pass',
      exitCode: blocks ? 1 : 0,
    });
  });

  test('an outage warns loudly; in CI it is inconclusive, and a veto still fails', async () => {
    const { reasons } = await railCheck(PASS, ANSWERS.invalid);
    expect(reasons.join('\n')).toMatch(/^WARNING.*PARTLY.*\nCodex \(peer\) is out: invalid answer/);
    expect(await railCheck(PASS, ANSWERS.invalid, '--mode', 'ci')).toMatchObject({ case: 'F', exitCode: 3 });
    expect(await railCheck(block(), ANSWERS.invalid, '--mode', 'ci')).toMatchObject({ case: 'C', exitCode: 1 });
  });
});

test("B' names what was missing", async () => {
  const { check } = await testRail();
  const result = await check(
    PASS,
    block(substantiated({ quote: 'const invented = nothing(atAll);', rubric_id: null })),
  );
  expect(result.rail.unproven).toEqual([{ finding: 'F1', missing: ['citation', 'rubric'] }]);
  expect(result.reasons).toContain('F1 lacks a quote from the change and a rubric id from the catalogue');
  expect((await check(PASS, block())).case).toBe("B'");
});

test('a grave finding blocks whatever the verdict says, and no verdict is no pass', async () => {
  const { check } = await testRail();
  expect((await check({ ...PASS, findings: [substantiated()] }, PASS)).case).toBe('C');
  expect((await check(PASS, { summary: 'Hm.', findings: [substantiated()] })).case).toBe('B');
  expect((await check(PASS, { summary: 'Hm.', verdict: 'maybe' })).case).toBe('F');
});

test('a proven finding blocks even when the reply that holds it is no answer', async () => {
  const { check } = await testRail();
  const spoilt = block(substantiated(), otherSubstantiated({ severity: 'spicy' }));
  expect([(await check(spoilt, PASS)).case, (await check(PASS, spoilt)).case]).toEqual(['C', 'B']);
});

test("the peer cannot borrow a part of its proof from the primary's mild finding", async () => {
  const { check } = await testRail();
  const mild = { ...PASS, findings: [substantiated({ severity: 'low' })] };
  expect((await check(mild, block(substantiated({ rubric_id: null })))).case).toBe("B'");
});

test('two passes are case E when their findings hardly overlap', async () => {
  const { check } = await testRail();
  const noting = (...findings) => ({ ...PASS, findings: findings.map((one) => ({ ...one, severity: 'low' })) });
  expect(await check(noting(substantiated()), noting(otherSubstantiated()))).toMatchObject({
    case: 'E',
    outcome: 'pass',
  });
  expect(await check(noting(substantiated()), noting(substantiated(), otherSubstantiated()))).toMatchObject({
    case: 'A',
    rail: { overlap: 0.5 },
  });
});

test.each([
  ['claude', 'C'],
  ['codex', 'B'],
])(
  "a block by %s on one shard outlasts its own outage on the next, and the other's on both",
  async (name, expected) => {
    const filler = Array.from(
      { length: 90 },
      (_, index) => `+export const setting${index} = compute(${index}, options);\n`,
    );
    const patch = `${patchOf()}diff --git a/z.js b/z.js\n--- /dev/null\n+++ b/z.js\n@@ -0,0 +1,90 @@\n${filler.join('')}`;
    const out = { rail: { $fail: 'timeout' }, traits: { contextTokens: 1000 } };
    const rail = ({ prompt }) => (prompt.includes('SELECT') ? block(substantiated()) : out.rail);
    const seatRegistry = fakeSeatRegistry({ claude: out, codex: out, [name]: { ...out, rail } });
    const { state } = await checkRail(...(await testRail()).optionsFor(seatRegistry, { patch, ci: true }));
    expect(state.shards.length).toBeGreaterThan(1);
    expect(state.decision).toMatchObject({
      outcome: 'fail',
      facts: { case: expected, rail: { out: ['claude', 'codex'] } },
    });
  },
);

test('the role of a logged-out default seat passes on, with its veto', async () => {
  const seatRegistry = fakeSeatRegistry({
    claude: { rail: { $fail: 'logged_out' } },
    codex: { rail: PASS },
    gemini: { rail: block() },
  });
  const { state } = await checkRail(...(await testRail()).optionsFor(seatRegistry));
  expect(state.decision.facts).toMatchObject({ case: 'C', rail: { primary: 'gemini' } });
});

test("a stand-in's proof blocks, though the peer that it replaced had become advisory", async () => {
  const { check, optionsFor } = await testRail();
  for (const outage of Array(3).fill({ $fail: 'timeout' })) await check(PASS, outage);
  const seatRegistry = fakeSeatRegistry({
    claude: { rail: PASS },
    codex: { rail: { $fail: 'logged_out' } },
    gemini: { rail: block(substantiated()) },
  });
  const { state } = await checkRail(...optionsFor(seatRegistry));
  expect(state.decision).toMatchObject({ outcome: 'fail', facts: { rail: { peer: 'gemini', advisory: [] } } });
});

test('with no seat at all a check is inconclusive', async () => {
  const { state } = await checkRail(...(await testRail()).optionsFor(fakeSeatRegistry({})));
  expect(state.decision).toMatchObject({ outcome: 'inconclusive', facts: { case: null } });
});

test('what is let through unreviewed never leads with PASS, or gives an empty report', async () => {
  const { check } = await testRail();
  const out = { $fail: 'timeout' };
  const results = [await check(PASS, out), await check(out, out)];
  vi.stubEnv('COUNCIL_RAIL_DISABLE', '1').stubEnv('COUNCIL_DISABLE_REASON', 'An incident');
  results.push(await check(PASS, PASS).finally(vi.unstubAllEnvs));
  expect(results.map((result) => [result.outcome, headline(result).word, alertsOf(result)[0]?.rule])).toEqual(
    ['INCOMPLETE', 'UNREVIEWED', 'UNREVIEWED'].map((word) => ['pass', word, 'run/not-reviewed']),
  );
});

test('an L0 change says first that no seat read it, and is no incomplete review', async () => {
  const result = await (await testRail()).check(PASS, PASS, { both: false });
  expect(result).toMatchObject({ tier: 'L0', outcome: 'pass', verdict: 'UNREVIEWED', complete: true });
  expect(headline(result)).toMatchObject({ word: 'UNREVIEWED', reasons: [expect.stringMatching(/^No seat read/)] });
  expect(alertsOf(result)).toEqual([]);
});

test('the findings marked as blocking are those that block', async () => {
  const { check } = await testRail();
  const blocking = ({ findings }) => findings.filter((one) => one.blocking).map(({ title }) => title);
  expect(blocking(await check(PASS, block(substantiated(), otherSubstantiated({ rubric_id: null }))))).toEqual([
    substantiated().title,
  ]);

  const vetoed = await check(ANSWERS['no citation'], PASS, { ci: true });
  expect(vetoed.findings).toMatchObject([{ counts: false, blocking: true, waiver: expect.any(String) }]);
  expect(alertsOf(vetoed)).toMatchObject([{ rule: 'run/gate', text: expect.stringContaining(substantiated().title) }]);
});
