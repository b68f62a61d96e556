import { describe, expect, test } from 'vitest';
import { placeInPatch } from '../../src/hosts/post/anchor.ts';
import { actionsJob } from '../support/actions.ts';
import { council, councilJson } from '../support/cli.ts';
import { mockGitHub } from '../support/github.ts';
import { opinion, scriptedSeats } from '../support/seats.ts';
import {
  AFTER,
  BEFORE,
  BOUND,
  EXPIRY,
  frozen,
  INJECTION,
  PATH,
  postRun,
  pullRequest,
  QUERY,
  REMOVED,
  review,
  serve,
  setEnv,
  writes,
} from './support.ts';

const shared = await frozen(pullRequest());
const post = async (claims, change = shared, flags = {}) => postRun(await review(change, claims), change, flags);

describe('a first post', () => {
  test('is a summary, then one review with a comment on each line', async () => {
    const mock = await serve(mockGitHub, shared.repo);
    const posted = await post([INJECTION, EXPIRY, REMOVED]);
    expect(posted).toMatchObject({ pull_request: 7, summary: 'created', posted: ['F1', 'F2', 'F3'] });
    expect(writes(mock)).toEqual(['POST /issues/7/comments', 'POST /pulls/7/reviews']);
    expect(mock.comments[0].body).toMatch(
      /-->\n## FAIL.*\]\(https:\/\/github.invalid\/acme\/shop\/blob\/\w{40}\/src\/users.js#L2\)/s,
    );
    expect(mock.reviews[0]).toMatchObject({ event: 'COMMENT', commit_id: shared.subject.snapshot.head });
    expect(mock.inline).toMatchObject([
      { path: PATH, side: 'RIGHT', line: 2, body: expect.stringContaining(`\`\`\`suggestion\n${BOUND}\n\`\`\``) },
      { side: 'RIGHT', line: 3, body: expect.stringContaining('**Fix:**\nUse an hour.') },
      { side: 'LEFT', line: 2 },
    ]);
  });

  test("suggests a rail reviewer's exact fix", async () => {
    const mock = await serve(mockGitHub, shared.repo);
    await postRun({ ...(await review(shared, [INJECTION])), kind: 'rail' }, shared);
    expect(mock.inline[0].body).toContain(`suggestion\n${BOUND}\n`);
  });

  test.each([
    ['has prose around it', { fix: `For example:\n\`\`\`suggestion\n${BOUND}\n\`\`\`` }],
    ['is for more lines than were quoted', { end_line: 3 }],
    ['is a diff', { fix: `\`\`\`diff\n-${QUERY}\n+${BOUND}\n\`\`\`` }],
    ['holds a masked secret', { fix: "```\nconnect('[MASKED]');\n```" }],
    ['hides the order of its text', { fix: '```\nsafe(); // \u202e\n```' }],
  ])('suggests no fix that %s', async (_, fields) => {
    const mock = await serve(mockGitHub, shared.repo);
    await post([{ ...INJECTION, ...fields }], shared, { pr: 7 });
    expect(mock.inline[0].body).toContain('**Fix:**');
    expect(mock.inline[0].body).not.toContain('```suggestion');
  });
});

describe('lines', () => {
  test("of a test merge are moved to the pull request's own numbers", async () => {
    const repo = pullRequest();
    repo.git('checkout', '-q', 'main');
    repo.commit({ [PATH]: `// One\n// Two\n${BEFORE}` }).git('checkout', '-q', '--detach');
    repo.git('merge', '-q', '--no-edit', 'work');
    const mock = await serve(mockGitHub, repo);
    expect(await post([INJECTION], await frozen(repo), { pr: 7 })).toMatchObject({ stale: false, posted: ['F1'] });
    expect(mock.reviews).toMatchObject([{ commit_id: repo.git('rev-parse', 'work'), comments: [{ line: 2 }] }]);
  });

  test('that were never pushed get no comment, and the summary warns of them', async () => {
    const repo = pullRequest().write({ [PATH]: AFTER.replace(QUERY, BOUND) });
    const mock = await serve(mockGitHub, repo);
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
      anchor: { first: 2, last: 3 },
      isWhole: true,
    });
    expect(folders([3, 'b'], [4, 'beyond'])).toEqual({
      anchor: { side: 'new', first: 3, last: 3, opposite: null },
      isWhole: false,
    });
    expect(folders([3, 'not pushed'])).toBeNull();
    expect(folders([7, 'b'])).toBeNull();
  });
});

describe('when GitHub refuses', () => {
  test('one line with 422, the others are posted', async () => {
    const mock = await serve(mockGitHub, shared.repo);
    mock.intercept = (_, body) =>
      (JSON.stringify(body).includes('"line":3') && [422, { message: 'No', errors: [{}] }]) || null;
    expect(await post([INJECTION, EXPIRY])).toMatchObject({ posted: ['F1'], summary_only: ['F2'] });
    expect(mock.inline).toMatchObject([{ line: 2, commit_id: shared.subject.snapshot.head }]);
  });

  test("the token's write, it names the permission", async () => {
    const mock = await serve(mockGitHub, shared.repo);
    mock.intercept = (route) => (route.startsWith('POST') ? [403, { message: 'Resource not accessible' }] : null);
    await expect(post([INJECTION])).rejects.toMatchObject({ remedy: expect.stringContaining('pull-requests: write') });
  });

  test('for a short rate limit it waits, and for a long one it says until when', async () => {
    const mock = await serve(mockGitHub, shared.repo);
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
    const mock = await serve(mockGitHub, shared.repo);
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
    await serve(mockGitHub, shared.repo);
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
  const env = { ...second.env, ...mock.env };
  const preview = await council(['post', '--dry-run'], { cwd, env });
  expect(preview.stdout).toMatch(
    /^To post on pull request #7.*F1 critical · src\/users.js:2.*FAIL.*```suggestion.*Nothing was posted/s,
  );
  expect(writes(mock)).toEqual([]);
  const posted = await council(['post'], { cwd, env });
  expect(posted).toMatchObject({ exitCode: 0, stderr: '', stdout: expect.stringContaining('New comments: F1') });
  expect(mock.inline[0].body).toContain(`suggestion\n${BOUND}\n`);
  expect(second.summary()).toBe('');

  // A fork's token, in a job that has not shown the run.
  mock.intercept = (route) => (route.startsWith('GET /pulls') ? [403, { message: 'Resource not accessible' }] : null);
  const fork = actionsJob().step();
  const refused = await councilJson(['post'], { cwd, env: { ...fork.env, ...mock.env } });
  expect(refused).toMatchObject({
    exitCode: 0,
    json: { summary: 'refused' },
    stderr: expect.stringContaining('::warning '),
  });
  expect(fork.summary()).toContain('SQL injection');
});
