import { expect, test } from 'vitest';
import { useKillSwitch } from '../../../src/builders/kill-switch.ts';
import { council, councilJson } from '../../support/cli.ts';
import { docsPage } from '../../support/docs.ts';
import { createRepo } from '../../support/repo.ts';
import { scriptedSeats } from '../../support/seats.ts';
import { block, HOUR, PASS, substantiated, testRail } from './support.ts';

test("the manual's example prints what it shows", async () => {
  const manual = docsPage('rail.md');
  const steps = /```console\n([^]*?)```/.exec(manual)[1].split('$ council ').slice(1);
  const repo = createRepo().write({ 'src/login.js': `${substantiated().quote}\n` });
  repo.git('add', '-A');
  const seats = scriptedSeats(
    { first: { rail: PASS }, second: { rail: block(substantiated({ path: 'src/login.js' })) } },
    { rail: { primary: 'first', peer: 'second' } },
  );
  let run = '';
  expect(steps).toHaveLength(4);
  for (const step of steps) {
    const [line, ...shown] = step.trimEnd().replaceAll('Codex', 'second').split('\n');
    const args = line.match(/"[^"]*"|\S+/g).map((word) => (word === 'RUN' ? run : word.replaceAll('"', '')));
    const { stdout, exitCode } = await council([...args, ...seats.args], { cwd: repo.root });
    for (const expected of shown) expect(stdout).toContain(expected);
    expect(exitCode).toBe(shown[0].startsWith('FAIL') ? 1 : 0);
    run ||= /^Run (\w+)/m.exec(stdout)[1];
  }
});

test('audit and doctor flag a kill switch that has been on for more than a day', async () => {
  const { folders, world, folder } = await testRail();
  Object.assign(process.env, { COUNCIL_RAIL_DISABLE: '1', COUNCIL_DISABLE_REASON: 'Outage' });
  await useKillSwitch('COUNCIL_RAIL_DISABLE', {
    folders,
    run: null,
    world: { ...world, now: () => Date.now() - 25 * HOUR },
  });
  const [audit, doctor] = await Promise.all([
    council(['audit', 'verify'], { cwd: folder }),
    councilJson(['doctor'], { cwd: folder }),
  ]);
  const detail = 'COUNCIL_RAIL_DISABLE has been in use for 25 hours ("Outage")';
  expect(audit.stderr).toContain(detail);
  expect(doctor.json.checks.at(-1)).toMatchObject({ status: 'warning', detail });
});
