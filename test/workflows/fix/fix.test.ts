import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { reportFix } from '../../../src/workflows/fix/report.ts';
import { fixPosition } from '../../../src/workflows/fix/stored.ts';
import { council, councilJson } from '../../support/cli.ts';
import { badLimit, changedRepo, injection, QUERY, testCouncils } from '../../support/council.ts';
import { writeFiles } from '../../support/repo.ts';
import { opinion, scriptedSeats } from '../../support/seats.ts';
import { gate } from '../pair/support.ts';

const BOUND = 'const rows = db.query("SELECT * FROM users WHERE id = ?", [id]);';
const member = { opinion: [opinion([injection(), badLimit()]), opinion()] };
const writing =
  (files) =>
  (_request, { folder }) => {
    writeFiles(folder, files);
    return { summary: 'Bound the id.' };
  };

/** A reviewed branch with an uncommitted line on top, and the file as a builder would fix it. */
function uncommitted() {
  const repo = changedRepo();
  repo.write({ 'src/db.js': `${repo.read('src/db.js')}// not committed yet\n` });
  return { repo, before: repo.read('src/db.js'), fixed: repo.read('src/db.js').replace(QUERY, BOUND) };
}

async function startFix(step, { repo } = uncommitted()) {
  const { councils } = await testCouncils({ gemini: member, codex: member, claude: { fix: step } }, { repo });
  const session = await councils.convene('', null);
  await session.settled();
  return councils.fix({ source: session.run, builder: null });
}

test('the patch is reviewed and shown, and reaches uncommitted code only with --apply', async () => {
  const { repo, before, fixed } = uncommitted();
  const builder = { fix: { summary: 'Bound the id.', $write: { 'src/db.js': fixed } } };
  const seats = scriptedSeats({ a: member, chair: builder }, { builder: 'chair' });
  const cwd = repo.root;
  await council(seats.args, { cwd });

  const { json, exitCode } = await councilJson(['fix', '--finding', 'f1'], { cwd });
  expect(seats.calls('chair').find(({ stage }) => stage === 'fix').prompt).toMatch(/F1 \(critical\)(?![^]*F2)/);
  expect(json.patch).toContain(`+  ${BOUND}`);
  expect(json.review.findings.map(({ id, history }) => `${id} ${history}`).sort()).toEqual(['F1 fixed', 'F2 open']);
  expect([exitCode, json.review.outcome, repo.read('src/db.js')]).toEqual([0, 'pass', before]);

  const calls = seats.calls('a').length + seats.calls('chair').length;
  expect((await council(['fix'], { cwd })).stdout).toMatch(/\+ {2}const rows[^]*--apply/);
  expect(seats.calls('a').length + seats.calls('chair').length).toBe(calls);

  repo.write({ 'src/db.js': `// edited meanwhile\n${before}` });
  expect((await councilJson(['runs', 'prune', '--keep', '0'], { cwd })).json.removed).toEqual([]);
  expect((await councilJson(['fix', '--apply'], { cwd })).json.applied).toEqual(['src/db.js']);
  expect(repo.read('src/db.js')).toBe(`// edited meanwhile\n${fixed}`);
  expect([repo.git('status', '--short'), repo.git('worktree', 'list').split('\n').length]).toEqual(['M src/db.js', 1]);
});

test('the fix of a part is reviewed as that part, with all that the builder wrote', async () => {
  const { repo, fixed } = uncommitted();
  repo.write({ 'other.js': 'other\n' });
  const seats = { gemini: member, codex: member, claude: { fix: writing({ 'src/db.js': fixed, 'new.js': 'new\n' }) } };
  const { councils } = await testCouncils(seats, { repo, selection: { kind: 'branch', only: ['src'] } });
  const session = await councils.convene('', null);
  await session.settled();
  const fix = await councils.fix({ source: session.run, builder: null });
  await fix.settled();
  const [review] = await councils.recent(1);
  expect(review.subject).toBe('feature → main, with the fix, only src, new.js');
});

test('--apply --path takes a renamed file with both names, and the rest can be discarded', async () => {
  const { repo, before, fixed } = uncommitted();
  repo.write({ 'old.js': 'export const kept = 1;\n' });
  const fix = await startFix(
    (request, options) => {
      renameSync(join(options.folder, 'old.js'), join(options.folder, 'src/new.js'));
      return writing({ 'src/db.js': fixed })(request, options);
    },
    { repo },
  );
  await fix.settled();
  const cwd = join(repo.root, 'src');
  expect((await council(['fix', '--apply', '--path', 'none.js'], { cwd })).stderr).toContain('These do: old.js');
  const { json } = await councilJson(['fix', '--apply', '--path', 'new.js'], { cwd });
  expect(json).toMatchObject({ applied: ['old.js', 'src/new.js'], waiting: ['src/db.js'] });
  await fix.review.patch.discard();
  expect([repo.read('src/db.js'), existsSync(join(repo.root, 'old.js'))]).toEqual([before, false]);
  expect((await fixPosition(fix.id, fix.context.folders)).state).toBe('partly_applied');
});

test("a conflict leaves the user's file and the patch as they were", async () => {
  const work = uncommitted();
  const fix = await startFix(writing({ 'src/db.js': work.fixed }), work);
  await fix.settled();
  const { patch } = fix.review;
  const own = work.before.replace(QUERY, 'const rows = db.users(id);');
  work.repo.write({ 'src/db.js': own });
  await expect(patch.apply()).rejects.toThrow('conflict');
  expect(work.repo.read('src/db.js')).toBe(own);
  work.repo.write({ 'src/db.js': work.before });
  expect(await patch.apply()).toEqual({ changed: ['src/db.js'], waiting: [] });
});

test.each([
  ['changes nothing', { summary: 'It is fine as it is.' }, 'changed nothing: It is fine'],
  ['is out of quota', { $fail: 'quota' }, 'did not finish (quota'],
  [
    'edits a protected path',
    writing({ 'council.config.yaml': 'quality_gate: { critical_max: 9 }\n' }),
    'council.config.yaml',
  ],
])('a builder that %s gives no patch and no pass', async (_name, step, message) => {
  const fix = await startFix(step);
  await expect(fix.settled()).rejects.toThrow(message);
  expect(fix.run.state.decision).toBeNull();
  expect((await fixPosition(fix.id, fix.context.folders)).state).toBe(step.summary ? 'unchanged' : 'interrupted');
});

test('a builder that nobody named and that is logged out gives way to another seat', async () => {
  const { repo, fixed } = uncommitted();
  const other = { ...member, fix: writing({ 'src/db.js': fixed }) };
  const { councils } = await testCouncils(
    { gemini: other, codex: other, claude: { fix: { $fail: 'logged_out' } } },
    { repo },
  );
  const session = await councils.convene('', null);
  await session.settled();
  const fix = await councils.fix({ source: session.run, builder: null });
  await fix.settled();
  expect(fix.review.patch.text).toContain(BOUND);
});

test('one fix works on a run at a time, and answers only for the findings that it was given', async () => {
  const { repo, before } = uncommitted();
  const builder = gate(writing({ 'src/db.js': before.replace('slice(0, limit)', 'slice(0, Math.trunc(limit))') }));
  const { councils } = await testCouncils({ gemini: member, codex: member, claude: { fix: builder.play } }, { repo });
  const { context } = councils;
  const session = await councils.convene('', null);
  await session.settled();
  const order = { source: session.run, builder: null };
  const fix = await councils.fix({ ...order, findings: ['F2'] });
  await builder.reached;
  await expect(councils.fix(order)).rejects.toThrow('is being fixed already');
  expect(await council(['fix', '--discard'], { cwd: repo.root })).toMatchObject({ exitCode: 2 });

  builder.open();
  await fix.settled();
  const { json, exitCode } = await reportFix(fix.id, context);
  expect([exitCode, json.state, json.review.outcome, json.still_blocking]).toEqual([0, 'waiting', 'fail', []]);
  await expect(councils.fix({ ...order, findings: ['F1'] })).rejects.toThrow('A patch for other findings');
  await fix.review.patch.discard();
  expect(await fixPosition(fix.id, context.folders)).toMatchObject({ state: 'discarded', isOpen: false });
});
