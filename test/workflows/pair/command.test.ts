import { expect, onTestFinished, test } from 'vitest';
import { findFolders } from '../../../src/config/folders.ts';
import { readPair } from '../../../src/workflows/pair/store.ts';
import { council, councilJson } from '../../support/cli.ts';
import { docsPage } from '../../support/docs.ts';
import { createRepo } from '../../support/repo.ts';
import { isAlive, scriptedSeats } from '../../support/seats.ts';
import { BLOCK, FLAWED, PASS, SOUND } from './support.ts';

const SEATS = ['--impl', 'maker', '--review', 'checker'];
const written = (code, more) => ({ summary: 'I wrote it.', verdict: 'FINAL', $write: { 'sum.js': code }, ...more });

test("the manual's example prints what it shows", async () => {
  const manual = docsPage('pair.md');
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
    expect(exitCode, stderr).toBe(0);
    for (const expected of shown) expect(stdout).toContain(expected);
  }
  expect(repo.read('sum.js')).toBe(SOUND);
  const review = repo.read(repo.git('ls-files', 'reviews'));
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
  expect(seats.calls('maker')[2].prompt).toContain('cannot be passed over');
  expect(resumed.json.notices.at(-1)).toContain('has not acked your whisper M1');
});

test.skipIf(process.platform === 'win32')(
  'a collapse that is killed half-way converges when it is run again',
  async () => {
    const { root: cwd } = createRepo();
    const seats = scriptedSeats({ maker: { implement: { $hang: true } }, checker: {} });
    const driver = council(['pair', 'start', 'Add a sum function', ...SEATS, ...seats.args], { cwd });
    onTestFinished(() => driver.kill('SIGKILL'));
    await expect.poll(() => seats.calls('maker').length, { timeout: 20_000 }).toBe(1);
    const folders = await findFolders(cwd);
    driver.kill('SIGSTOP');
    const first = council(['pair', 'collapse', '--with-seats', '--reason', 'Wrong task'], { cwd });
    await expect.poll(() => readPair(folders, null).seats.review.status, { timeout: 20_000 }).toBe('collapsed');
    first.kill('SIGKILL');
    await first;
    expect(readPair(folders, null).seats.impl.status).toBe('working');

    driver.kill('SIGCONT');
    const { exitCode, json } = await councilJson(['pair', 'collapse', '--with-seats'], { cwd });
    expect([exitCode, json.reason, ...json.seats.map(({ state }) => state)]).toEqual([
      0,
      'Wrong task',
      'collapsed',
      'collapsed',
    ]);
    expect((await driver).exitCode).toBe(3);
    expect(seats.calls('maker')[0].pids.filter(isAlive)).toEqual([]);
  },
);
