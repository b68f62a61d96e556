import { expect, test } from 'vitest';
import { findRepo } from '../../src/hosts/registry.ts';
import { mockGitLab } from '../support/gitlab.ts';
import { createRepo } from '../support/repo.ts';
import {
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
  SIGN,
  serve,
  setEnv,
  writes,
} from './support.ts';

const shared = await frozen(pullRequest());
const post = async (claims, change = shared, flags = {}) => postRun(await review(change, claims), change, flags);

test('a thread names its line on the sides that GitLab wants, and a suggestion counts the lines above it', async () => {
  const mock = await serve(mockGitLab, shared.repo);
  const fix = `${BOUND}\n${SIGN}\n}`;
  await post([{ ...INJECTION, quote: `${QUERY}\n${SIGN}\n}`, fix: `\`\`\`js\n${fix}\n\`\`\`` }, EXPIRY, REMOVED]);
  expect(mock.inline.map(({ position }) => [position.new_path, position.old_line, position.new_line])).toEqual([
    [PATH, 3, 4],
    [PATH, undefined, 3],
    [PATH, 2, undefined],
  ]);
  expect(mock.comments[0].body).toContain(`/shop/-/blob/${shared.subject.snapshot.base}/${PATH}#L2)`);
  expect(mock.inline[0].body).toContain(`\`\`\`suggestion:-2+0\n${fix}\n\`\`\``);
});

test('a quick action is broken in code too, and such code is not suggested', async () => {
  const mock = await serve(mockGitLab, shared.repo);
  await post([{ ...INJECTION, fix: '````\n```\n/merge\n/* kept */\n````' }]);
  for (const { body } of [...mock.comments, ...mock.inline]) expect(body).toContain('\n\u200b/merge\n/* kept */\n');
  expect(mock.inline[0].body).not.toContain('suggestion');
});

test('a refused line, a diff that is not ready and a short rate limit lose nothing', async () => {
  const mock = await serve(mockGitLab, shared.repo);
  const limits = [[429, 'Retry later', { 'retry-after': '0' }]];
  mock.intercept = (route) => (route === 'POST /7/notes' ? limits.shift() : null);
  mock.hasDiff = false;
  expect(await post([INJECTION])).toMatchObject({ summary: 'created', summary_only: ['F1'] });
  expect([writes(mock).length, mock.comments.length]).toEqual([2, 1]);
  mock.hasDiff = true;
  mock.intercept = (_, body) => (body?.position?.new_line === 2 ? [400, { message: { base: ['No'] } }] : null);
  expect(await post([INJECTION, EXPIRY])).toMatchObject({ posted: ['F2'], summary_only: ['F1'] });
});

test('each failure has its cause', async () => {
  const mock = await serve(mockGitLab, shared.repo);
  const state = await review(shared, []);
  const fails = (exitCode, text, flags = { pr: 7 }) =>
    expect(postRun(state, shared, flags)).rejects.toMatchObject({ exitCode, message: expect.stringContaining(text) });
  await fails(2, 'no such repository or merge request', { pr: 8 });
  for (const [reply, exitCode, text] of [
    [
      [403, { error: 'insufficient_scope', error_description: 'It requires higher privileges' }],
      2,
      'higher privileges',
    ],
    [[429, 'Retry later', { 'ratelimit-remaining': '0', 'ratelimit-reset': '4102488000' }], 3, 'until 12:00 UTC'],
    [[502, '<html>'], 3, '502 Bad Gateway'],
    [[200, '<html>Sign in'], 3, "not one of GitLab's API"],
  ]) {
    mock.intercept = (route) => (route === 'POST /7/notes' ? reply : null);
    await fails(exitCode, text);
  }
  expect(writes(mock)).toHaveLength(4);
  setEnv({ GITLAB_TOKEN: 'expired' });
  await fails(2, 'rejected the token');
  setEnv({ GITLAB_TOKEN: '' });
  await fails(2, 'no GitLab token');
});

test('the host is the one whose server a remote names, and no other server gets a token', async () => {
  const repo = createRepo();
  const find = (url, named = {}) => {
    repo.git('config', 'remote.origin.url', url);
    return findRepo({ cwd: repo.root }, named);
  };
  const nested = { host: 'gitlab', repo: 'acme/web/shop' };
  expect(await find('git@gitlab.com:acme/web/shop.git')).toEqual(nested);
  expect(await find('https://ann:pw@GitHub.com/acme/shop/')).toEqual({ host: 'github', repo: 'acme/shop' });
  const own = 'ssh://git@code.example.com:2222/acme/web/shop.git';
  await expect(find(own)).rejects.toMatchObject({ remedy: expect.stringContaining('GITLAB_HOST') });
  expect(await find(own, nested)).toEqual(nested);
  setEnv({ GITLAB_HOST: 'code.example.com' });
  expect(await find(own)).toEqual(nested);
});
