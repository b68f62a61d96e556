import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { council, councilJson } from '../support/cli.ts';
import { changedRepo, injection } from '../support/council.ts';
import { tempFolder } from '../support/repo.ts';
import { isAlive, opinion, scriptedSeats } from '../support/seats.ts';

const critical = { a: { opinion: opinion([injection()]) }, b: { opinion: opinion() }, chair: {} };
const pidsOf = (seats, ...names) => names.flatMap((name) => seats.calls(name).flatMap(({ pids }) => pids));

describe('the gate', () => {
  test('a verified critical finding exits 0 outside CI, and passes there with an override on record', async () => {
    const { args } = scriptedSeats(critical);
    const cwd = changedRepo().root;
    const plain = await council(['review', 'this', 'change', ...args], { cwd });
    expect([plain.exitCode, plain.stdout.slice(0, 4)]).toEqual([0, 'FAIL']);

    const overridden = await council(['--mode', 'ci', '--override', 'Hotfix for the outage', ...args], { cwd });
    expect(overridden.exitCode).toBe(0);
    expect(overridden.stdout).toMatch(/Hotfix for the outage/);
  });

  test('members that cannot review give exit 3, each with its cause and remedy, and leave no process', async () => {
    const seats = scriptedSeats(
      {
        mute: { opinion: { $print: '' } },
        garbage: { opinion: { $print: 'LGTM! Ship it.' } },
        broke: { opinion: { $print: 'You have exceeded your current quota.' } },
        half: { opinion: { $print: JSON.stringify(opinion()).slice(0, 200) } },
        stuck: { opinion: { $hang: true, $ignoreTerm: true } },
      },
      { timeout: 6, quorum: 1 },
    );
    const env = { TMPDIR: tempFolder() };
    const { exitCode, json } = await councilJson(['--mode', 'ci', ...seats.args], { cwd: changedRepo().root, env });
    expect([exitCode, json.outcome]).toEqual([3, 'inconclusive']);
    const failures = json.seats.slice(0, 5).map(({ failure }) => failure);
    expect(failures.map(({ kind }) => kind)).toEqual([
      'invalid_answer',
      'invalid_answer',
      'quota',
      'invalid_answer',
      'timeout',
    ]);
    for (const { remedy } of failures) expect(remedy).toContain('council');
    expect(pidsOf(seats, 'stuck')).toHaveLength(2);
    expect(pidsOf(seats, 'stuck').filter(isAlive)).toEqual([]);
    expect(readdirSync(env.TMPDIR)).toEqual([]);
  });

  test.for([
    ['SIGINT', 130],
    ['SIGKILL', undefined],
  ])('after %s no process is left, and resume asks only for the rest', async ([signal, code]) => {
    const seats = scriptedSeats({
      ...critical,
      b: { opinion: opinion(), rebuttal: [{ $hang: true, $ignoreTerm: true }, { summary: 'Agreed.' }] },
    });
    const cwd = changedRepo().root;
    const running = council(['--mode', 'ci', ...seats.args], { cwd });
    await expect.poll(() => seats.calls('b').length, { timeout: 40_000 }).toBe(2);
    running.kill(signal);
    expect((await running).exitCode).toBe(code);
    await expect.poll(() => pidsOf(seats, 'a', 'b').filter(isAlive), { timeout: 10_000 }).toEqual([]);

    const { exitCode, json } = await councilJson(['resume'], { cwd });
    expect([exitCode, json.outcome]).toEqual([1, 'fail']);
    expect(seats.calls('b').map(({ stage }) => stage)).toEqual(['opinion', 'rebuttal', 'rebuttal']);
  });
});

describe('the command', () => {
  test('asks a follow-up of the latest run, with the seats that it had', async () => {
    const seats = scriptedSeats({
      ...critical,
      chair: { synthesis: [{ summary: 'First.' }, { summary: 'Yes, from the route.' }] },
    });
    const cwd = changedRepo().root;
    await council(seats.args, { cwd });
    const { stdout, exitCode } = await council(['ask', 'is it reachable?', '--finding', 'f1'], { cwd });
    expect(exitCode).toBe(0);
    expect(stdout).toMatch(/is it reachable\?[^]*Yes, from the route\./);
  });

  test('a dry run asks nobody', async () => {
    const seats = scriptedSeats(critical);
    const repo = changedRepo().write({ 'package-lock.json': '{}\n' });
    const { json } = await councilJson(['--dry-run', ...seats.args], { cwd: repo.root });
    expect(json).toMatchObject({
      shards: 1,
      files: [{ state: expect.stringContaining('skipped') }, { path: 'src/db.js', state: 'shard 1' }],
    });
    expect(json.estimated_tokens).toBeGreaterThan(1000);
    expect(seats.calls('a')).toEqual([]);
  });

  test.for([
    [['docter'], 'council doctor'],
    [['--mode', 'room'], 'needs a terminal'],
    [['--staged', '--commit', 'HEAD'], 'cannot be used with'],
    [['--override', ' '], 'needs a reason'],
  ])('%j is a usage error', async ([args, message]) => {
    const { exitCode, stderr } = await council(args, { cwd: tempFolder() });
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
  });

  test('with no seat, `council` alone plays the labelled demo, and a real review does not', async () => {
    const cwd = changedRepo().root;
    const [bare, real] = await Promise.all([council([], { cwd }), council(['review this change'], { cwd })]);
    expect(bare.stdout).toMatch(/Add a seat[^]*voices are scripted/);
    expect(real.exitCode).toBe(3);
    expect(real.stdout).toContain('Add a seat');
    expect(real.stdout).not.toContain('scripted');
  });

  test('the demo shows an agreement, a settled dispute, an invented citation and a gap', async () => {
    const { json } = await councilJson(['demo'], { cwd: tempFolder() });
    expect(
      json.findings
        .toSorted((a, b) => a.id.localeCompare(b.id))
        .map(({ status, sources }) => `${status} ${sources.length}`),
    ).toEqual(['standing 2', 'standing 1', 'refuted 1', 'unverified 1', 'standing 1', 'standing 1']);
    // 25 × .25 + 85 × .2 + 84 × .25 + 75 × .2 + 89 × .1
    expect(json.score).toBeCloseTo(68.15, 0);
    expect(json.dimensions[0].basis).toContain('because F1 supports it');
  });
});

test("a word that is another tool's command costs no council", async () => {
  const { exitCode, stderr } = await council(['status'], { cwd: tempFolder() });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('`council runs`')]);
});
