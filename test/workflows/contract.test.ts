// What every workflow promises, held to the built command. The seats are the user's own, and none is named for a role.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { WORKFLOWS } from '../../src/workflows/registry.ts';
import { bundleWithWorkflow } from '../support/bundle-with.ts';
import { council } from '../support/cli.ts';
import { injection, QUERY } from '../support/council.ts';
import { connectMcp } from '../support/mcp.ts';
import { createRepo, tempFolder } from '../support/repo.ts';
import { opinion, scriptedSeats } from '../support/seats.ts';
import { githubToken } from '../support/secrets.ts';
import { PASS } from './pair/support.ts';

const SAMPLE = JSON.stringify(fileURLToPath(new URL('sample-kind/workflow.ts', import.meta.url)));
const SAMPLE_LINE = `{ name: 'sample', summary: 'look for one kind of defect', load: () => import(${SAMPLE}) },`;

const SEATS = ['a', 'b', 'c'];
const source = (line) => `export function users(db, id) {\n  const limit = 10;\n  ${line}\n}\n`;
const PLAN = '# Users\n\n## Phase 1: List them\nFiles: `src/db.js`\n';

/**
 * `start` is the command at its strictest. Where a builder seat writes the change, `builds` is its stage and `says`
 * the rest of its answers. `blocked` is the state after a critical finding, and `dismissed` the one after its waiver,
 * unless triage names the command to use `instead`.
 */
const ROWS = {
  council: { start: ['--mode', 'ci'], tool: 'convene' },
  rail: { start: ['rail', 'check', '--mode', 'ci', '--both'] },
  verify: { start: ['verify', '--mode', 'ci'] },
  sample: { start: ['sample', '--mode', 'ci', '--focus', 'races'] },
  fix: { start: ['fix'], builds: 'fix', followsCouncil: true, blocked: 'waiting', dismissed: 'waiting' },
  pair: {
    start: ['pair', 'start', 'List the users', '--max-rounds', '1'],
    builds: 'implement',
    says: () => [{ verdict: 'FINAL' }],
    blocked: 'blocked',
    dismissed: 'passed',
  },
  phase: {
    start: ['phase', 'run', '--plan', 'PLAN.md'],
    builds: 'build',
    says: (targets) =>
      [0, targets].map((length) => ({
        status: 'implemented',
        files_touched: ['src/db.js'],
        patch_dispositions: Array.from({ length }, (_, index) => ({ target_index: index, disposition: 'applied' })),
      })),
    blocked: 'hold',
    instead: 'council phase resume --accept',
  },
};

const searches = [{ claim: 'Nothing is left open', pattern: 'TODO', path: null, result: 'not_found' }];
/** Fits every kind's form, and says PASS whatever it finds. */
const review = (findings = []) => ({ ...PASS, ...opinion(findings), searches });

let program;
let tools;
beforeAll(async () => {
  program = await bundleWithWorkflow(SAMPLE_LINE);
  const { client } = await connectMcp(tempFolder(), [], program);
  ({ tools } = await client.listTools().finally(() => client.close()));
});

/** A repository in which `line` is, or will be, the change. `reviewers` sets what every reviewing seat does. */
async function setUp({ start, builds, says = () => [{}], followsCouncil }, line, targets) {
  const repo = createRepo({ 'src/db.js': source('return [];'), 'PLAN.md': PLAN }).branch('feature');
  const seats = scriptedSeats({ a: {}, b: {}, c: {} }, { members: undefined });
  const work = says(targets).map((more) => ({ summary: 'Wrote it.', $write: { 'src/db.js': source(line) }, ...more }));
  const reviewers = (step) => {
    const script = { default: step, synthesis: { summary: 'As above.' }, rebuttal: { summary: 'As before.' } };
    for (const name of SEATS) seats.rescript(name, { ...script, ...(builds && { [builds]: work }) });
  };
  const run = (...args) => council(args, { cwd: repo.root, program });
  if (!builds) repo.commit({ 'src/db.js': source(line) });
  if (followsCouncil) {
    const earlier = QUERY.replace('id);', 'Number(id));');
    repo.commit({ 'src/db.js': source(earlier) });
    reviewers(review([injection({ quote: earlier })]));
    await run(...seats.args);
  }
  const reviews = () => SEATS.flatMap(seats.calls).filter(({ stage }) => stage !== builds).length;
  return { repo, run, reviewers, reviews, start: (...more) => run(...start, ...seats.args, ...more) };
}

test('every registered workflow has a row', () => {
  expect(Object.keys(ROWS).sort()).toEqual([...WORKFLOWS.map(({ name }) => name), 'sample'].sort());
});

describe.concurrent.for(Object.entries(ROWS))('%s', { timeout: 180_000 }, ([kind, row]) => {
  test('a run that is killed, loses its seats and then meets a critical finding', async ({
    expect,
    onTestFinished,
  }) => {
    const { run, start, reviewers, reviews } = await setUp(row, QUERY, 1);
    const listed = async () => {
      const { runs } = JSON.parse((await run('runs', '--format', 'json')).stdout);
      expect(runs.map((one) => one.kind)).toEqual(row.followsCouncil ? [kind, 'council'] : [kind]);
      return runs[0];
    };

    reviewers({ $hang: true });
    const before = reviews();
    const first = start();
    onTestFinished(() => void first.kill('SIGKILL'));
    await expect.poll(reviews, { timeout: 90_000 }).toBeGreaterThan(before);
    const { run: id, state } = await listed();
    expect(state).toBe('running');
    first.kill('SIGKILL');
    await first;
    expect(await listed()).toMatchObject({ run: id, state: 'interrupted', outcome: 'interrupted' });

    reviewers({ $stderr: 'The service is down.', $exit: 1 });
    const outage = await run('resume');
    expect([1, 3], outage.stderr).toContain(outage.exitCode);
    expect(outage.stdout + outage.stderr).toContain('The service is down.');

    reviewers(review([injection({ rubric_id: 'sql-injection' })]));
    const report = join(tempFolder(), 'report.md');
    const blocked = await run('resume', '--format', 'json', '--output', `markdown=${report}`);
    expect(blocked.exitCode, blocked.stderr).toBe(1);
    expect(JSON.parse(blocked.stdout).run).toBe(id);
    expect(readFileSync(report, 'utf8')).toMatch(/SQL injection|HOLD/);
    expect(await listed()).toMatchObject({ run: id, state: row.blocked ?? 'finished', outcome: 'fail' });

    const shown = await run('show', id, '--format', 'sarif');
    const named = /`council (show [^`]+)`/.exec(shown.stderr)?.[1].split(' ');
    const { results } = JSON.parse((named ? await run(...named) : shown).stdout).runs[0];
    expect(JSON.stringify(results)).toContain('SQL injection');

    const findings = row.followsCouncil ? JSON.parse(blocked.stdout).still_blocking : ['F1'];
    const waived = await run('waive', ...findings, '--reason', 'The id is a number.');
    if (row.instead) expect([waived.exitCode, waived.stderr]).toEqual([2, expect.stringContaining(row.instead)]);
    else expect(await listed(), waived.stderr).toMatchObject({ state: row.dismissed ?? 'finished', outcome: 'pass' });
  });

  test('a secret and a forbidden pattern block, though every reviewer passes them', async ({ expect }) => {
    const token = githubToken();
    const { start, reviewers } = await setUp(row, `const key = '${token}';\n  return eval(req.body.filter);`, 2);
    reviewers(review());
    const result = join(tempFolder(), 'result.json');
    const { exitCode, stderr } = await start('--output', result);
    expect(exitCode, stderr).toBe(1);
    const text = readFileSync(result, 'utf8');
    expect(text).toContain('Input from a request is run as code');
    expect(text).toMatch(/secret is|GitHub token/i);
    expect(text).not.toContain(token);
  });

  test('has an MCP tool', ({ expect }) => {
    expect(tools.map(({ name }) => name)).toContain(row.tool ?? kind);
  });
});

test("a new kind's own option is an argument of its tool", async ({ onTestFinished }) => {
  const seats = scriptedSeats({ a: { sample: review() } });
  const { client, call } = await connectMcp(tempFolder(), seats.args, program);
  onTestFinished(() => client.close());
  expect(await call('sample', { text: 'A plan.', focus: 'races' })).toMatchObject({ outcome: 'pass', focus: 'races' });
  expect(seats.calls('a')[0].prompt).toContain('Look for races.');
});
