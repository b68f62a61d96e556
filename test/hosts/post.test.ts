import { marked } from 'marked';
import { describe, expect, test } from 'vitest';
import { settle } from '../../src/findings/status.ts';
import { planPost } from '../../src/hosts/post/plan.ts';
import { sendPost } from '../../src/hosts/post/send.ts';
import { postedLines, previewPost } from '../../src/hosts/post/words.ts';
import { failure } from '../../src/seats/failure.ts';
import { TOKEN } from '../support/code-host.ts';
import { mockGitHub } from '../support/github.ts';
import { mockGitLab } from '../support/gitlab.ts';
import {
  AFTER,
  BOUND,
  EXPIRY,
  frozen,
  INJECTION,
  PATH,
  postRun,
  pullRequest,
  QUERY,
  review,
  SIGN,
  serve,
  writes,
} from './support.ts';

const shared = await frozen(pullRequest());
const post = async (claims, change = shared, flags = {}) => postRun(await review(change, claims), change, flags);

const triaged = (state, id, triage) => ({
  ...state,
  findings: state.findings.map((one) =>
    one.id === id ? settle({ ...one, triage: { ...one.triage, ...triage } }) : one,
  ),
});
const WAIVER = { id: 'w', reason: 'Known', by: 'Ann', pending: false };

describe.each([
  ['GitHub', mockGitHub],
  ['GitLab', mockGitLab],
])('on %s', (_, start) => {
  test('three posts across a fix and a force-push leave one summary, no repeat, and the fixed thread resolved', async () => {
    const repo = pullRequest();
    const mock = await serve(start, repo);
    const crowd = () => {
      for (let n = 0; n < 110; n++) {
        for (const list of [mock.comments, mock.inline]) mock.add(list, { body: 'Nice.' }, 'ann');
        mock.filler.push(`image-${n}.png`);
      }
    };
    const own = (list) => list.filter(({ body }) => body !== 'Nice.');
    crowd();
    const first = await frozen(repo);
    const stale = await review(first, [INJECTION, EXPIRY]);
    expect(await postRun(stale, first)).toMatchObject({ summary: 'created', posted: ['F1', 'F2'] });
    crowd();

    // Each review starts from nothing, as in CI.
    const second = await frozen(repo.commit({ [PATH]: AFTER.replace(QUERY, BOUND) }));
    expect(await post([EXPIRY], second)).toMatchObject({
      summary: 'updated',
      posted: [],
      resolved: [expect.any(String)],
    });

    repo.git('reset', '-q', '--hard', 'main');
    const third = await frozen(repo.commit({ [PATH]: `// Users\n${AFTER.replace(QUERY, BOUND)}` }));
    const state = await review(third, [{ ...EXPIRY, dimension: 'correctness', title: 'A token will never expire' }]);
    expect(await postRun(state, third)).toMatchObject({ summary: 'updated', already_posted: ['F1'], resolved: [] });
    expect(await postRun(state, third)).toMatchObject({ summary: 'unchanged', posted: [] });
    // The first push's job ends last.
    expect(await postRun(stale, first, { pr: 7 })).toMatchObject({ summary: 'kept', stale: true, reopened: [] });

    expect(own(mock.comments)).toMatchObject([{ body: expect.stringContaining('A token will never expire') }]);
    expect(own(mock.inline).map(({ resolved = false }) => resolved)).toEqual([true, false]);
    expect(own(mock.inline)[0].body).toMatch(/\*\*Fixed\*\* as of \w+.*SQL injection/s);
  });

  test('a dismissal resolves a thread, which opens again with its finding; what a person did stands', async () => {
    const mock = await serve(start, shared.repo);
    const state = await review(shared, [INJECTION, EXPIRY]);
    const dismissed = triaged(state, 'F1', { waiver: WAIVER });
    await postRun(state, shared);
    const [injection, expiry] = mock.inline;
    expiry.resolved = true;
    await postRun(dismissed, shared);
    expect(injection).toMatchObject({ resolved: true, body: expect.stringContaining('**Dismissed**') });
    expect(await postRun(state, shared)).toMatchObject({ posted: [], reopened: [expect.any(String)] });
    expect([injection.resolved, expiry.resolved, injection.body.includes('Dismissed')]).toEqual([false, true, false]);

    mock.mayResolve = false;
    expect(postedLines(await postRun(dismissed, shared)).at(-1)).toMatch(/^Only edited: 1 thread. .* only for/);
    mock.mayResolve = true;
    await postRun(dismissed, shared);
    expect(injection).toMatchObject({ resolved: false, body: expect.stringContaining('**Dismissed**') });
  });

  test('hostile and overlong text stays harmless, and the token out', async () => {
    const mock = await serve(start, shared.repo);
    const line =
      '@octocat <img src=x> ![i](https://example.com/i.png) <!-- x !3 ~bug %"v1" &4 $5 [issue:6] [[Home]] {+ a +}';
    const hostile = `${line}\n/merge\n\`\`\`suggestion\nrm\n\`\`\` ${TOKEN}`;
    await post([
      { ...INJECTION, title: hostile, detail: `${line}\n/merge\n\n/approve`, fix: null },
      { ...EXPIRY, detail: 'long '.repeat(20_000) },
    ]);
    expect(mock.inline).toHaveLength(2);
    expect(mock.comments[0].body).toContain('The rest is too long');
    for (const { body } of [...mock.comments, ...mock.inline]) {
      const html = marked.parse(body.replace(/^.*\n/, ''));
      expect(html).not.toMatch(/<img|<!--|@octocat|language-suggestion|href="https:\/\/example/);
      expect(html).not.toMatch(/!3|~bug|%&quot;|&amp;4|\$5|\[issue:|\[\[|\{\+/);
      expect(body).not.toMatch(new RegExp(`^/|${TOKEN}`, 'm'));
    }
  });

  test("a plan repeats nothing when sent twice, is refused after a push, and believes nobody else's marks", async () => {
    const repo = pullRequest();
    const mock = await serve(start, repo);
    const change = await frozen(repo);
    const plan = await planPost(await review(change, [INJECTION]), { folders: change.folders });
    expect(previewPost(plan).join('\n')).toMatch(/request [#!]7.*\nSummary: a new.*\nNew comments: 1\n {2}F1 critical/);
    expect([writes(mock), JSON.stringify(plan).includes(TOKEN)]).toEqual([[], false]);
    await sendPost(plan);
    expect(await sendPost(plan)).toMatchObject({ summary: 'unchanged', posted: [], already_posted: ['F1'] });
    for (const list of [mock.comments, mock.inline]) {
      const { body, path, position } = list.pop();
      mock.add(list, { body, path, position }, 'stranger');
    }
    expect(await post([INJECTION], change)).toMatchObject({ summary: 'created', posted: ['F1'] });
    repo.commit({ 'more.js': 'more();\n' });
    await expect(sendPost(plan)).rejects.toMatchObject({ exitCode: 3, message: expect.stringContaining('new commit') });
  });
});

test('a thread stays open after silence, a failed review, an unpushed fix, a rename, or an edit that it outlives', async () => {
  const repo = pullRequest();
  const mock = await serve(mockGitHub, repo, { login: 'maintainer' });
  const first = await frozen(repo);
  await post([INJECTION, EXPIRY], first);
  const open = { posted: [], resolved: [] };
  expect(await post([], first)).toMatchObject(open);

  const edited = QUERY.replace('+ id', '+ id.trim()');
  expect(await post([], await frozen(repo.write({ [PATH]: AFTER.replace(QUERY, edited) })))).toMatchObject(open);
  const second = await frozen(repo.commit());
  const failed = await review(second, [], { gemini: failure('quota', 'the limit is reached') });
  expect(await postRun(failed, second)).toMatchObject(open);
  expect(await postRun({ ...(await review(second, [])), kind: 'verify' }, second)).toMatchObject(open);
  expect(await post([{ ...INJECTION, quote: edited }], second)).toMatchObject({ ...open, already_posted: ['F1'] });

  repo.git('mv', PATH, 'src/login.js');
  await post([], await frozen(repo.commit()));
  expect(mock.inline.map(({ resolved = false }) => resolved)).toEqual([true, false]);
});

test('a new issue on a line is told from the old one', async () => {
  await serve(mockGitHub, shared.repo);
  await post([INJECTION]);
  const other = { ...INJECTION, title: 'Password hashes are fetched', detail: 'Every column leaves storage.' };
  expect(await post([other, INJECTION])).toMatchObject({ posted: ['F1'], already_posted: ['F2'] });
});

test('lines get comments from medium on, or as the setting, the flag or what is accepted says', async () => {
  const repo = pullRequest();
  await serve(mockGitHub, repo);
  const change = await frozen(repo);
  const nit = { ...EXPIRY, severity: 'low', dimension: 'maintainability', title: 'An unnamed option', quote: SIGN };
  const synthesis = { summary: 'The lookup worries me.', recommendations: [] };
  const state = await review(change, [{ ...INJECTION, severity: 'medium' }, nit], { synthesis });
  const plan = (flags, run = state) => planPost(run, { folders: change.folders, ...flags });
  const lines = async (flags) => (await plan(flags)).comments.map(({ finding }) => finding);
  expect(await plan()).toMatchObject({ comments: [{ finding: 'F1' }], summary_only: ['F2'] });
  repo.write({ 'council.config.yaml': 'post: { inline: none }\n' });
  expect([await lines(), await lines({ inline: 'low' })]).toEqual([[], ['F1', 'F2']]);

  await expect(plan({ accepted: true })).rejects.toThrow('is accepted');
  const accepted = await plan({ accepted: true }, triaged(state, 'F2', { accepted: true }));
  expect(accepted).toMatchObject({ comments: [{ finding: 'F2' }], summary_only: [] });
  expect(accepted.summary.body).toMatch(/leaves out 1 other.*An unnamed option/s);
  expect(accepted.summary.body).not.toMatch(/SQL injection|worries|No synthesis/);
});
