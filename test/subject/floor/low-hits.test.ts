import { expect, test } from 'vitest';
import { councilJson } from '../../support/cli.ts';
import { PASS, RIGHT, startPhases } from '../../support/phase.ts';
import { createRepo } from '../../support/repo.ts';
import { opinion, scriptedSeats } from '../../support/seats.ts';
import { privateKey } from '../../support/secrets.ts';
import { final, SOUND, seatPair } from '../../workflows/pair/support.ts';

const FIXTURES = { 'test/key.js': `export const key = \`${privateKey()}\`;\nsign({ alg: '${'none'}' });\n` };

test.each([[['--mode', 'ci']], [['rail', 'check']], [['verify', '--floor-only']]])(
  'low hits are reported and block nothing: council %s',
  async (command) => {
    const repo = createRepo().branch('work').commit(FIXTURES);
    const script = { default: { ...opinion(), verdict: 'PASS' } };
    const seats = scriptedSeats({ one: script, two: script }, { rail: { primary: 'one', peer: 'two' } });
    const { exitCode, json } = await councilJson([...command, ...seats.args], { cwd: repo.root });
    expect(json.findings.map(({ severity }) => severity)).toEqual(['low', 'low']);
    expect(json.checks.map(({ state }) => state)).toEqual(['passed', 'passed', 'passed']);
    expect(exitCode).toBe(0);
  },
);

test('a low hit is no target in a phase', async () => {
  const run = await startPhases({ review: { ...PASS, verdict: 'PATCH_REQUIRED' } });
  await run.begin();
  run.repo.write({ 'src/add.js': RIGHT, 'src/add.test.js': FIXTURES['test/key.js'] });
  const result = await run.submit({ files_touched: ['src/add.js', 'src/add.test.js'] });
  expect(JSON.stringify(result)).toContain('CONDITIONAL_PASS');
});

test('a low hit does not block a pair', async () => {
  const pair = await seatPair({ impl: [final({ 'sum.js': SOUND, ...FIXTURES })] });
  expect(await pair.finish()).toMatchObject({ outcome: 'pass' });
});
