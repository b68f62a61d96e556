// Councils whose seats fail at random, through the built command. `npm run test:chaos` runs 200 seeds; add `-- -t "seed 17$"` for one.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { inject, test } from 'vitest';
import { council } from '../support/cli.ts';
import { createRepo, tempFolder, writeFiles } from '../support/repo.ts';
import { isAlive, opinion } from '../support/seats.ts';

const SEAT = fileURLToPath(new URL('faulty-seat.mjs', import.meta.url));
const ANSWERING = ['answer', 'litter'];
const SLOW = ['hang', 'deaf', 'drip'];
const FAULTS = [...SLOW, 'kill', 'flood', 'noise', 'broken', 'empty', 'prose', 'quota'];
const CODE = 'export const total = price * amount;';
const FINDING = {
  path: 'a.ts',
  line: 1,
  quote: CODE,
  title: 'Not rounded',
  detail: 'Cents drift.',
  dimension: 'correctness',
  severity: 'low',
};
const HANG_LIMIT_MS = 100_000;

const seat = fc.record({
  type: fc.constantFrom('command', 'acp'),
  acts: fc.array(fc.oneof(fc.constantFrom(...ANSWERING), fc.constantFrom(...FAULTS)), { minLength: 1, maxLength: 3 }),
});
const scenario = fc.record({
  chair: seat,
  members: fc.array(seat, { minLength: 2, maxLength: 3 }),
  // What council itself is sent, once a seat is at work.
  signal: fc.oneof({ weight: 6, arbitrary: fc.constant(null) }, fc.constantFrom('SIGINT', 'SIGTERM', 'SIGKILL')),
});
const seeds = Array.from({ length: inject('chaosSeeds') ?? 3 }, (_, index) => index + 1);

test.concurrent.for(seeds)('seed %i', { timeout: 2 * HANG_LIMIT_MS }, async (seed, { expect }) => {
  const [{ chair, members, signal }] = fc.sample(scenario, { seed, numRuns: 1, unbiased: true });
  const seats = { chair, ...Object.fromEntries(members.map((member, index) => [`member${index}`, member])) };
  const names = Object.keys(seats);
  const isSlow = Object.values(seats).some(({ acts }) => acts.some((act) => SLOW.includes(act)));
  const [folder, temp] = [tempFolder(), tempFolder()];
  writeScenario(folder, seats, isSlow ? { timeout: 3, idle_timeout: 2 } : {});
  const noted = (name, kind) => {
    const file = join(folder, `${name}.${kind}`);
    return existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : [];
  };

  const { root } = createRepo().write({ 'a.ts': `${CODE}\n` });
  const args = ['--mode', 'ci', '--uncommitted', '--format', 'json', '--config', join(folder, 'config.yaml')];
  const run = council(args, { cwd: root, env: { TMPDIR: temp } });
  let hung = false;
  const limit = setTimeout(() => {
    hung = run.kill('SIGKILL');
  }, HANG_LIMIT_MS);
  const interrupter = setInterval(() => {
    if (!signal || noted('member0', 'acts').length === 0) return;
    clearInterval(interrupter);
    run.kill(signal);
  }, 20);
  const { exitCode, stdout, stderr } = await run;
  clearTimeout(limit);
  clearInterval(interrupter);

  const story = `${JSON.stringify({ seats, signal })}\n${stderr.slice(-2000)}`;
  expect(hung, story).toBe(false);
  const answered = names.slice(1).filter((name) => noted(name, 'acts').some((act) => ANSWERING.includes(act)));
  if (answered.length < 2) expect(exitCode, story).not.toBe(0);
  if (!signal)
    expect([exitCode, JSON.parse(stdout).outcome], story).toBeOneOf([
      [0, 'pass'],
      [3, 'inconclusive'],
    ]);
  // Short deadlines may fail a sound seat on a busy machine; without them, a quorum must be enough.
  const sound = members.filter(({ acts }) => ANSWERING.includes(acts[0]));
  if (!signal && !isSlow && sound.length >= 2) expect(exitCode, story).toBe(0);

  const survivors = () =>
    names
      .flatMap((name) => noted(name, 'pids'))
      .map(Number)
      .filter(isAlive);
  await expect.poll(survivors, { timeout: 10_000, message: story }).toEqual([]);
  await expect.poll(() => readdirSync(temp), { timeout: 10_000, message: story }).toEqual([]);
});

function writeScenario(folder, seats, deadlines) {
  const answer = JSON.stringify(opinion([FINDING]));
  const config = { chairman: 'chair', members: Object.keys(seats).slice(1), quorum: 2, seats: {}, ...deadlines };
  for (const [name, plan] of Object.entries(seats)) {
    writeFiles(folder, { [name]: JSON.stringify({ ...plan, answer }), [`${name}.acts`]: '' });
    config.seats[name] = { type: plan.type, command: ['node', SEAT, join(folder, name)] };
  }
  writeFiles(folder, { 'config.yaml': JSON.stringify(config) });
}
