import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runRoomOf } from '../../components/room.tsx';
import { findFolders } from '../../src/config/folders.ts';
import { openContext } from '../../src/engine/context.ts';
import { readRun } from '../../src/engine/store/store.ts';
import { readAudit } from '../../src/record/audit/audit.ts';
import { resultOf } from '../../src/report/result/result.ts';
import { openReview } from '../../src/workflows/open.ts';
import { readPair } from '../../src/workflows/pair/store.ts';
import { importResult } from '../../src/workflows/result-file/import.ts';
import { pickRun, reviewOfRun } from '../../src/workflows/stored-runs.ts';
import { triageStored } from '../../src/workflows/triage.ts';
import { EXPIRY, INJECTION, pullRequest, serve, writes } from '../hosts/support.ts';
import { council, councilJson } from '../support/cli.ts';
import { holdCouncil, testCouncils } from '../support/council.ts';
import { mockGitHub } from '../support/github.ts';
import { createRepo, tempFolder } from '../support/repo.ts';
import { enterRoom } from '../support/room.ts';
import { opinion } from '../support/seats.ts';
import { virtualTerminal } from '../support/terminal.mjs';
import { BLOCK, FLAWED, final, says, seatPair } from '../workflows/pair/support.ts';

const seats = (findings = []) => ({
  gemini: { opinion: opinion(findings) },
  codex: { opinion: opinion() },
  claude: {},
});

/** A job's result for a pull request. The run's own record is not here, as its id is another. */
async function jobResult(findings = [INJECTION, EXPIRY]) {
  const job = pullRequest();
  const { state } = await holdCouncil(seats(findings), { repo: job, ci: true });
  const repo = createRepo({ 'other.txt': 'Unrelated.\n' });
  const fetch = () => {
    repo.git('fetch', '-q', '--update-head-ok', job.root, '+refs/heads/*:refs/heads/*');
    repo.git('checkout', '-qf', 'work');
  };
  const folders = await findFolders(repo.root);
  const result = JSON.parse(JSON.stringify(resultOf(state)));
  const write = (changes = {}) => {
    const file = join(tempFolder(), 'result.json');
    writeFileSync(file, JSON.stringify({ ...result, ...changes }));
    return file;
  };
  const open = async (changes) =>
    readRun(folders, await importResult(write(changes), await openContext({ folders }))).state;
  return { repo, folders, result, fetch, write, open };
}

test("a CI job's result is triaged in the room and posted, and show, the audit chain and the pull request agree", async () => {
  const { repo, folders, result, fetch, write } = await jobResult();
  fetch();
  const github = await serve(mockGitHub, repo);
  const cwd = repo.root;
  const { json: opened } = await councilJson(['open', write()], { cwd });
  expect({ ...opened, run: result.run, notices: result.notices }).toEqual({
    ...result,
    findings: result.findings.map((finding) => ({ ...finding, waiver: expect.any(String) })),
  });

  const session = await openReview(opened.run, { folders });
  const room = virtualTerminal({ columns: 120, rows: 36 });
  const closed = runRoomOf(session, room.streams);
  onTestFinished(() => session.context.lifetime.end());
  await room.see('Opened from result.json');
  room.press('c');
  await room.see('requireSession(db)');
  room.press('esc');
  await room.see('Findings');
  await session.send({ type: 'accept', finding: 'F1' });
  room.press('J', 'd');
  await room.see('reason');
  room.paste('Tokens are revoked on logout');
  room.press('enter');
  await room.see('dismissed');
  room.press('P');
  await room.see('New comments: 1');
  room.press('tab');
  await room.see('Post the accepted findings?');
  await room.see('New comments: 1');
  expect(writes(github)).toEqual([]);
  room.press('tab');
  await room.see('Post the whole review?');
  await room.see('New comments: 1');
  room.press('enter');
  await room.see('Summary created, 1 new comment');
  room.press('q');
  await closed;
  await session.close();

  const { stdout: shown } = await council(['show', '--format', 'markdown'], { cwd });
  const [{ body }] = github.comments;
  for (const words of [
    'FAIL',
    'To pass, fix F1',
    INJECTION.title,
    'Tokens are revoked on logout',
    `Run ${opened.run}`,
  ]) {
    expect(shown).toContain(words);
    expect(body).toContain(words);
  }
  expect(github.inline).toMatchObject([{ line: 2, body: expect.stringContaining('```suggestion') }]);
  expect(readFileSync(join(cwd, '.council/waivers.yaml'), 'utf8')).toContain(EXPIRY.title);
  expect((await readAudit(folders)).map(({ action }) => action)).toEqual(['open', 'accept', 'dismiss']);
});

test('a result says what to fetch, keeps its triage once that is done, and never becomes a pass that is reused', async () => {
  const { repo, folders, result, fetch, open } = await jobResult();
  const bare = await open();
  expect(bare.notices.at(-1)).toContain(`git fetch origin ${result.subject.base} ${result.subject.head}`);
  const dismissals = ['F1', 'F2'].map((finding) => ({ type: 'dismiss', finding, reason: 'Known' }));
  const { review } = await triageStored(folders, bare.id, dismissals);
  expect(review.decision.outcome).toBe('inconclusive');

  fetch();
  const whole = await open();
  expect(whole.subject.files).toHaveLength(1);
  expect(whole.findings.map(({ status }) => status)).toEqual(['waived', 'waived']);
  expect((await open()).id).toBe(whole.id);

  const findings = result.findings.map((finding) => ({ ...finding, blocking: false }));
  const passed = await open({ findings, computed_outcome: 'pass', facts: { findings: 0, score: 'A' } });
  expect(resultOf(passed)).toMatchObject({ outcome: 'pass', findings: [{}, {}], score: result.score });
  await triageStored(folders, passed.id, [{ type: 'override', outcome: 'pass', reason: 'Looks fine' }]);
  const { state, councils } = await holdCouncil(seats(), { repo, ci: true });
  expect(state).toMatchObject({ lineage: null, override: null });
  const reopened = await councils.open(passed.id);
  expect(reopened.refusal({ type: 'round', question: 'Why?', finding: null })).toContain('from a file');
  await expect(councils.fix({ source: reopened.run, builder: null })).rejects.toThrow('from a file');

  for (const [changes, problem] of [
    [{ subject: { ...result.subject, head: '--all' } }, '`subject.head` is not valid'],
    [{ findings: [result.findings[0], result.findings[0]] }, '`findings` has an id twice'],
    [{ seats: undefined }, '`seats` is missing'],
    [{ status: 'interrupted' }, 'did not finish'],
    [{ format: 2 }, 'newer council'],
    [{ kind: 'pair' }, 'needs the rest of its record'],
  ])
    await expect(open(changes)).rejects.toThrow(problem);
});

test('a result of version 0.1.0 opens', async () => {
  const folders = await findFolders(createRepo().root);
  const file = join(import.meta.dirname, '../record/fixtures/format-1-result.json');
  const { state } = readRun(folders, await importResult(file, await openContext({ folders })));
  const { outcome, score, findings, synthesis } = JSON.parse(readFileSync(file, 'utf8'));
  expect(resultOf(state)).toMatchObject({ outcome, score, synthesis });
  expect(resultOf(state).findings).toEqual(
    expect.arrayContaining(
      findings.map(({ id, status, evidence }) => expect.objectContaining({ id, status, evidence })),
    ),
  );
});

test("a pair's review opens without its seats, and the pair follows the user's word", async () => {
  const pair = await seatPair({ impl: final({ 'sum.js': FLAWED }), review: says(BLOCK), maxRounds: 1 });
  await pair.finish();
  const { folders } = pair.context;
  const session = await openReview(await reviewOfRun(folders, pickRun(folders, pair.id)), { folders });
  onTestFinished(() => session.context.lifetime.end());
  expect(session.refusal({ type: 'prove', findings: [] })).toContain(`council resume ${pair.id}`);
  await session.send({ type: 'override', outcome: 'pass', reason: 'Lists are never empty' });
  expect(readPair(folders, pair.id).verdicts.at(-1)).toMatchObject({ byUser: true });
});

test('the start screen picks the subject', async () => {
  const repo = pullRequest().commit({ 'notes.js': 'export const note = 1;\n' }, 'Add a note');
  const { councils } = await testCouncils(seats(), { repo });
  const room = await enterRoom(councils);
  await room.see('work → main · 2 files');
  room.press('ctrl+o');
  await room.see('Add a note');
  room.press('j', 'j', 'j', 'enter');
  await room.see('A range of commits');
  room.paste('main..HEAD~1');
  room.press('enter');
  await room.see('commits main..HEAD~1 · 1 file');
  room.press('ctrl+o');
  await room.see('Add a note');
  room.press('j', 'j', 'j', 'j', 'j', 'j', 'enter');
  await room.see('1 file +1');
  room.press('enter');
  await room.see('PASS');
  room.press('q');
  expect((await room.closed).run.state.subject.files).toMatchObject([{ path: 'notes.js' }]);
});
