import { marked } from 'marked';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { realWorld } from '../../src/common/world.ts';
import { Run } from '../../src/engine/run.ts';
import { placeInPatch } from '../../src/github/anchor.ts';
import { postRun } from '../../src/github/post.ts';
import { actionsJob } from '../support/actions.ts';
import { council, councilJson } from '../support/cli.ts';
import { freezeRepo } from '../support/frozen.ts';
import { mockGitHub, TOKEN } from '../support/github.ts';
import { createRepo } from '../support/repo.ts';
import { play, startOf } from '../support/reviewed.ts';
import { opinion, scriptedSeats } from '../support/seats.ts';

const PATH = 'src/users.js';
const QUERY = "\tconst row = db.query('SELECT * FROM users WHERE id = ' + id);";
const BOUND = "\tconst row = db.query('SELECT * FROM users WHERE id = ?', [id]);";
const SIGN = '\treturn sign({ sub: row.id }, { expiresIn: Infinity });';
const FILLER = Array.from({ length: 12 }, (_, n) => `export const limit${n} = ${n};`);
const BEFORE = ['export function login(db, id) {', '\trequireSession(db);', '}', ...FILLER, ''].join('\n');
const AFTER = BEFORE.replace('\trequireSession(db);', `${QUERY}\n${SIGN}`);

const claim = (fields) => ({ path: PATH, dimension: 'security', severity: 'high', fix: null, ...fields });
const INJECTION = claim({
  line: 2,
  quote: QUERY,
  severity: 'critical',
  title: 'SQL injection in the lookup',
  detail: 'Untrusted input is joined into the statement, so an attacker reads every account.',
  fix: `\`\`\`js\n${BOUND}\n\`\`\``,
});
const EXPIRY = claim({
  line: 3,
  quote: SIGN,
  title: 'Tokens never expire',
  detail: 'Theft lasts.',
  fix: 'Use an hour.',
});
const REMOVED = claim({
  line: 2,
  quote: '-\trequireSession(db);',
  title: 'The guard is gone',
  detail: 'Anyone calls.',
});

const frozen = async (repo) => ({ repo, ...(await freezeRepo(repo, {}, { kind: 'base', ref: 'main' })) });
const pullRequest = () =>
  createRepo({ [PATH]: BEFORE })
    .branch('work')
    .commit({ [PATH]: AFTER });
const shared = await frozen(pullRequest());

async function review(change, claims, start) {
  const started = { type: 'started', run: realWorld.token(), at: Date.now(), ...(await startOf(change, start)) };
  const run = new Run([started], realWorld);
  play(run, change, { gemini: claims, codex: [] });
  return run.state;
}

async function serve(repo = shared.repo, options) {
  const mock = await mockGitHub(repo, options);
  setEnv(mock.env);
  return mock;
}

const setEnv = (env) => Object.entries(env).map(([name, value]) => vi.stubEnv(name, value));
const post = async (claims, change = shared, flags = {}) =>
  postRun(await review(change, claims), change.folders, flags);
const writes = (mock) => mock.requests.filter((route) => /^(POST|PATCH) \/(issues|pulls)/.test(route));

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

describe('a first post', () => {
  test('is a summary, then one review with a comment on each line', async () => {
    const mock = await serve();
    const posted = await post([INJECTION, EXPIRY, REMOVED]);
    expect(posted).toMatchObject({ pull_request: 7, summary: 'created', posted: ['F1', 'F2', 'F3'] });
    expect(writes(mock)).toEqual(['POST /issues/7/comments', 'POST /pulls/7/reviews']);
    expect(mock.comments[0].body).toMatch(/Review of \w+\n\n## FAIL/);
    expect(mock.reviews[0]).toMatchObject({ event: 'COMMENT', commit_id: shared.subject.snapshot.head });
    expect(mock.inline).toMatchObject([
      { path: PATH, side: 'RIGHT', line: 2, body: expect.stringContaining(`\`\`\`suggestion\n${BOUND}\n\`\`\``) },
      { side: 'RIGHT', line: 3, body: expect.stringContaining('**Fix:**\nUse an hour.') },
      { side: 'LEFT', line: 2 },
    ]);
  });

  test("suggests a rail reviewer's exact fix", async () => {
    const mock = await serve();
    await postRun({ ...(await review(shared, [INJECTION])), kind: 'rail' }, shared.folders, {});
    expect(mock.inline[0].body).toContain(`suggestion\n${BOUND}\n`);
  });

  test.each([
    ['has prose around it', { fix: `For example:\n\`\`\`suggestion\n${BOUND}\n\`\`\`` }],
    ['is for more lines than were quoted', { end_line: 3 }],
    ['is a diff', { fix: `\`\`\`diff\n-${QUERY}\n+${BOUND}\n\`\`\`` }],
    ['holds a masked secret', { fix: "```\nconnect('[MASKED]');\n```" }],
    ['hides the order of its text', { fix: '```\nsafe(); // \u202e\n```' }],
  ])('suggests no fix that %s', async (_, fields) => {
    const mock = await serve();
    await post([{ ...INJECTION, ...fields }], shared, { pr: 7 });
    expect(mock.inline[0].body).toContain('**Fix:**');
    expect(mock.inline[0].body).not.toContain('```suggestion');
  });

  test('keeps hostile and overlong text harmless, and the token out', async () => {
    const mock = await serve();
    const hostile = `@octocat <img src=x> ![i](https://example.com/i.png) <!-- x\n\`\`\`suggestion\nrm\n\`\`\` ${TOKEN}`;
    await post([
      { ...INJECTION, title: hostile, detail: hostile.split('\n')[0], fix: null },
      { ...EXPIRY, detail: 'long '.repeat(20_000) },
    ]);
    expect(mock.inline).toHaveLength(2);
    expect(mock.comments[0].body).toContain('The rest is too long');
    for (const { body } of [...mock.comments, ...mock.inline]) {
      expect(marked.parse(body.replace(/^.*\n/, ''))).not.toMatch(/<img|<a |<!--|@octocat|language-suggestion/);
      expect(body).not.toContain(TOKEN);
    }
  });
});

describe('later posts', () => {
  test('repeat nothing after a push that moves, rewords and refiles a finding, on any page', async () => {
    const repo = pullRequest();
    const mock = await serve(repo);
    for (let n = 0; n < 130; n++) {
      for (const list of [mock.comments, mock.inline]) mock.add(list, { user: { login: 'ann' }, body: 'Nice.' });
      mock.filler.push({ filename: `image-${n}.png` });
    }
    const first = await frozen(repo);
    const stale = await review(first, [INJECTION]);
    await postRun(stale, first.folders, {});

    const second = await frozen(repo.commit({ [PATH]: `// Users\n${AFTER}` }));
    const reworded = { ...INJECTION, dimension: 'correctness', title: 'The lookup allows injection' };
    const state = await review(second, [reworded, EXPIRY]);
    const again = () => postRun(state, second.folders, {});
    expect(await again()).toMatchObject({ summary: 'updated', already_posted: ['F1'], posted: ['F2'] });
    expect(await again()).toMatchObject({ summary: 'unchanged', already_posted: ['F1', 'F2'], posted: [] });
    // The first push's job ends last.
    expect(await postRun(stale, first.folders, { pr: 7 })).toMatchObject({ summary: 'kept', stale: true, posted: [] });
    expect(mock.comments.slice(130)).toMatchObject([{ body: expect.stringContaining('Tokens never expire') }]);
    expect(mock.inline.slice(130).map(({ line }) => line)).toEqual([2, 4]);
  });

  test("tell a new issue on a line from the old one, and believe nobody else's marks", async () => {
    const mock = await serve(shared.repo, { login: 'maintainer' });
    await post([INJECTION]);
    const other = { ...INJECTION, title: 'Password hashes are fetched', detail: 'Every column leaves storage.' };
    expect(await post([other, INJECTION])).toMatchObject({ posted: ['F1'], already_posted: ['F2'] });
    for (const comment of [...mock.comments, ...mock.inline]) comment.user = { login: 'stranger' };
    expect(await post([INJECTION])).toMatchObject({ summary: 'created', posted: ['F1'] });
  });
});

describe('lines', () => {
  test("of a test merge are moved to the pull request's own numbers", async () => {
    const repo = pullRequest();
    repo.git('checkout', '-q', 'main');
    repo.commit({ [PATH]: `// One\n// Two\n${BEFORE}` }).git('checkout', '-q', '--detach');
    repo.git('merge', '-q', '--no-edit', 'work');
    const mock = await serve(repo);
    expect(await post([INJECTION], await frozen(repo), { pr: 7 })).toMatchObject({ stale: false, posted: ['F1'] });
    expect(mock.reviews).toMatchObject([{ commit_id: repo.git('rev-parse', 'work'), comments: [{ line: 2 }] }]);
  });

  test('that were never pushed get no comment, and the summary warns of them', async () => {
    const repo = pullRequest().write({ [PATH]: AFTER.replace(QUERY, BOUND) });
    const mock = await serve(repo);
    const posted = await post([{ ...INJECTION, quote: BOUND }], await frozen(repo));
    expect(posted).toMatchObject({ posted: [], summary_only: ['F1'] });
    expect(mock.comments[0].body).toContain('work that was not committed');
  });

  test('are placed by their text, within one hunk', () => {
    const patch = '@@ -1,1 +1,3 @@\n a\r\n+key = "s3cret"\r\n+b\r\n@@ -9,1 +11,2 @@\n c\n+b';
    const folders = (...rows) =>
      placeInPatch(
        { side: 'new', excerpt: rows.map(([number, text]) => ({ number, text, mark: '+', cited: true })) },
        patch,
      );
    expect(folders([2, 'key = "[MASKED]"'], [3, 'b'])).toMatchObject({
      anchor: { start_line: 2, line: 3 },
      isWhole: true,
    });
    expect(folders([3, 'b'], [4, 'beyond'])).toEqual({ anchor: { side: 'RIGHT', line: 3 }, isWhole: false });
    expect(folders([3, 'not pushed'])).toBeNull();
    expect(folders([7, 'b'])).toBeNull();
  });
});

describe('when GitHub refuses', () => {
  test('one line with 422, the others are posted', async () => {
    const mock = await serve();
    mock.intercept = (_, body) =>
      (JSON.stringify(body).includes('"line":3') && [422, { message: 'No', errors: [{}] }]) || null;
    expect(await post([INJECTION, EXPIRY])).toMatchObject({ posted: ['F1'], summary_only: ['F2'] });
    expect(mock.inline).toMatchObject([{ line: 2, commit_id: shared.subject.snapshot.head }]);
  });

  test("a fork's token, the job keeps the review; outside Actions it is an error", async () => {
    const mock = await serve();
    mock.intercept = (route) => (route.startsWith('POST') ? [403, { message: 'Resource not accessible' }] : null);
    await expect(post([INJECTION])).rejects.toMatchObject({ remedy: expect.stringContaining('pull-requests: write') });
    const step = actionsJob().step();
    setEnv(step.env);
    const stderr = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
    expect(await post([INJECTION])).toMatchObject({ summary: 'refused' });
    expect(step.summary()).toContain('SQL injection');
    expect(stderr.mock.calls.join('')).toMatch(/^::error file=src\/users.js,line=2,.*\n::warning /);
  });

  test('for a short rate limit it waits, and for a long one it says until when', async () => {
    const mock = await serve();
    vi.spyOn(process.stderr, 'write').mockReturnValue(true);
    const limits = [
      [403, { message: 'You have exceeded a secondary rate limit' }, { 'retry-after': '0' }],
      [429, {}, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '1' }],
    ];
    mock.intercept = (route) => (route === 'POST /issues/7/comments' ? limits.shift() : null);
    await post([]);
    expect([writes(mock).length, mock.comments.length]).toEqual([3, 1]);

    mock.intercept = () => [403, {}, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '4102488000' }];
    await expect(post([])).rejects.toMatchObject({ exitCode: 3, message: expect.stringContaining('until 12:00 UTC') });
  });

  test('with a server error, a new comment is not sent again', async () => {
    const mock = await serve();
    mock.intercept = (route) => (route === 'POST /issues/7/comments' ? [502, { message: 'Bad Gateway' }] : null);
    await expect(post([])).rejects.toMatchObject({ exitCode: 3 });
    expect(writes(mock)).toHaveLength(1);
  });

  test.each([
    [{ GITHUB_TOKEN: '' }, {}, 'no GitHub token'],
    [{ GITHUB_TOKEN: 'expired' }, {}, 'rejected the token'],
    [{ GITHUB_REPOSITORY: '' }, {}, 'Neither upstream nor origin'],
    [{}, { repo: '../shop' }, 'names no repository'],
    [{}, { pr: 8 }, 'no such repository or pull request'],
  ])('%j %j is explained', async (env, flags, message) => {
    await serve();
    setEnv(env);
    await expect(post([], shared, flags)).rejects.toMatchObject({
      exitCode: 2,
      message: expect.stringContaining(message),
    });
  });
});

test('in Actions a review reports by itself, leaves stdout alone, and the next step posts it', async () => {
  const cwd = shared.repo.root;
  const seats = scriptedSeats({ one: { default: opinion([INJECTION]) } });
  const job = actionsJob();
  const [first, second] = [job.step(), job.step()];
  const { json, stderr, exitCode } = await councilJson(['--mode', 'ci', ...seats.args], { cwd, env: first.env });
  expect(exitCode).toBe(1);
  expect(stderr).toMatch(/^::error file=src\/users.js,line=2,endLine=2,title=F1 critical%3A SQL/m);
  expect(first.summary()).toMatch(/^## FAIL/);
  expect(first.outputs()).toMatchObject({ run: json.run, outcome: 'fail', findings: '1', blocking: '1' });

  const mock = await mockGitHub(shared.repo);
  const posted = await council(['post'], { cwd, env: { ...second.env, ...mock.env } });
  expect(posted).toMatchObject({ exitCode: 0, stderr: '', stdout: expect.stringContaining('New comments: F1') });
  expect(mock.inline[0].body).toContain(`suggestion\n${BOUND}\n`);
  expect(second.summary()).toBe('');
});
