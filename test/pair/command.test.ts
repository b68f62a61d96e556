import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { council, councilJson } from '../support/cli.ts';
import { createRepo } from '../support/repo.ts';
import { scriptedSeats } from '../support/seats.ts';
import { BLOCK, FLAWED, PASS, SOUND } from './support.ts';

const SEATS = ['--impl', 'maker', '--review', 'checker'];
const written = (code, more) => ({ summary: 'I wrote it.', verdict: 'FINAL', $write: { 'sum.js': code }, ...more });

test("the manual's example prints what it shows", async () => {
  const manual = readFileSync(new URL('../../docs/pair.md', import.meta.url), 'utf8');
  const steps = /```console\n([^]*?)```/.exec(manual)[1].split('$ council ').slice(1);
  const repo = createRepo();
  const acks = [{ message: 'M3', status: 'considered' }];
  const seats = scriptedSeats({
    maker: { implement: [written(FLAWED), written(SOUND, { acks })] },
    checker: { review: [BLOCK, PASS] },
  });
  expect(steps).toHaveLength(4);
  for (const step of steps) {
    const [line, ...shown] = step.trimEnd().split('\n');
    const args = line.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ''));
    const more = args[1] === 'start' ? [...SEATS, ...seats.args] : [];
    const { stdout, stderr, exitCode } = await council([...args, ...more], { cwd: repo.root });
    console.log(stderr, '\n', stdout);
    expect(exitCode, stderr).toBe(0);
    for (const expected of shown) expect(stdout).toContain(expected);
  }
  console.log([...seats.calls('maker').slice(1), seats.calls('checker')[1]].map((c) => c.prompt).join('\n#########\n'));
  expect(repo.read('sum.js')).toBe(SOUND);
  const review = repo.read(repo.git('ls-files', 'reviews'));
  console.log(review);
  expect(review).toMatch(/final: PASS on \w{40}[^]*BLOCK on[^]*reduce has no first value/);
  expect([repo.git('branch'), repo.git('status', '--short')]).toEqual(['* main', '']);
});

test('another terminal whispers while a pair is driven, and carries on when the driver is killed', async () => {
  const { root: cwd } = createRepo();
  const seats = scriptedSeats({ maker: { implement: [{ $hang: true }, written(SOUND)] }, checker: { review: PASS } });
  const driver = council(['pair', 'start', 'Add a sum function', ...SEATS, ...seats.args], { cwd });
  onTestFinished(() => driver.kill());
  await expect.poll(() => seats.calls('maker').length, { timeout: 20_000 }).toBe(1);
  const { json } = await councilJson(['pair', 'whisper', 'IMPL', 'Start from zero.'], { cwd });
  expect(json).toMatchObject({ driven: true, message: { id: 'M1', stage: 'sent' } });
  driver.kill('SIGKILL');
  await driver;

  const resumed = await councilJson(['pair', 'resume'], { cwd });
  expect([resumed.exitCode, resumed.json.run]).toEqual([0, json.run]);
  expect(resumed.json.reviewed_commit).toBe(resumed.json.head);
  expect(seats.calls('maker')[1].prompt).toContain('M1 (ack it): Start from zero.');
});
