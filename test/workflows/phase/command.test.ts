import { expect, test, vi } from 'vitest';
import { council, councilJson } from '../../support/cli.ts';
import { docsPage } from '../../support/docs.ts';
import { DOUBLE, PASS, packet, planOf, RIGHT } from '../../support/phase.ts';
import { createRepo } from '../../support/repo.ts';
import { scriptedSeats } from '../../support/seats.ts';

const seated = (scripts) => scriptedSeats(scripts, { phase: { builder: 'maker', reviewer: 'judge' } });

test("the manual's example runs as written", async () => {
  const manual = docsPage('phase.md');
  const { file } = seated({ maker: {}, judge: { review: PASS } });
  const repo = createRepo();
  const names = { markdown: 'PLAN.md', js: 'greet.mjs', json: 'packet.json' };
  const printed = [];
  for (const [, language, text] of manual.split('## The plan')[0].matchAll(/```(\w+)\n(.*?)```/gs)) {
    if (language !== 'sh') repo.write({ [names[language]]: text });
    for (const line of language === 'sh' ? text.trim().split('\n') : []) {
      const config = printed.length === 0 ? ['--config', file] : [];
      const { exitCode, stdout, stderr } = await council([...line.split(' ').slice(1), ...config], { cwd: repo.root });
      expect(exitCode, stderr).toBe(0);
      printed.push(stdout);
    }
  }
  expect(printed).toEqual(
    ['runs       node --check greet.mjs', 'Packet template', 'PASS · phase-1', '✓ phase-1'].map((text) =>
      expect.stringContaining(text),
    ),
  );
});

test('a run that is killed in a review carries on, stops at a HOLD, and needs a person to end it', async () => {
  const build = [
    { ...packet(), $write: { 'src/add.js': RIGHT } },
    { ...packet({ files_touched: ['src/double.js'] }), $write: { 'src/double.js': DOUBLE } },
  ];
  const seats = seated({
    maker: { build },
    judge: { review: [{ $hang: true }, PASS, { summary: 'Ask.', verdict: 'HOLD' }] },
  });
  const repo = createRepo({ 'PLAN.md': planOf('') });
  const at = { cwd: repo.root };
  const first = council(['phase', 'run', '--plan', 'PLAN.md', ...seats.args], at);
  await vi.waitUntil(() => seats.calls('judge').length > 0, { timeout: 30_000 });
  first.kill('SIGKILL');
  await first;

  const held = await councilJson(['phase', 'run'], at);
  expect([held.exitCode, held.json.status, seats.calls('maker').length]).toEqual([1, 'hold', 2]);
  const { runs } = (await councilJson(['runs', '--of', held.json.run], at)).json;
  expect(runs.filter(({ request }) => request.startsWith('Build')).map(({ outcome }) => outcome)).toEqual([
    'built',
    'built',
  ]);
  const resume = ['phase', 'resume', '--accept', '--reason', 'Fine.'];
  expect(await council(resume, at)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('Only a person') });
  expect((await councilJson([...resume, '--operator', 'tester'], at)).json.status).toBe('complete');
  await council(['phase', 'close', '--merge'], at);
  expect([repo.git('show', 'HEAD:src/double.js'), repo.git('branch')]).toEqual([DOUBLE.trim(), '* main']);
});
