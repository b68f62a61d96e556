import { expect, test } from 'vitest';
import { findFolders } from '../../../src/config/folders.ts';
import { chooseSubject } from '../../../src/workflows/council/words/subject-words.ts';
import { createRepo } from '../../support/repo.ts';

const repo = createRepo({ 'lib/a.js': '', 'test/a.js': '', 'docs/plan.md': '', 'my app/a.js': '' });
repo.git('tag', 'v1.2');
repo.git('remote', 'add', 'origin', 'git@example.com:Own/Project.git');
repo.branch('other').commit().branch('work').commit();
const hash = repo.git('rev-parse', 'HEAD').slice(0, 20);
repo.git('update-ref', 'refs/remotes/origin/feat/login', 'other');
const folders = await findFolders(repo.root);
const choose = (request, flagged = null) => chooseSubject(request, flagged, folders);
const commit = (ref, more) => ({ kind: 'commit', ref, ...more });
const only = (...paths) => ({ kind: 'branch', only: paths });

test.each([
  [
    { kind: 'pr', number: 42 },
    [
      'review PR 42',
      'PR #42',
      'pr42',
      'Please review pull request 42 for races.',
      'review #42',
      '#42',
      'any bugs in PR 42?',
    ],
  ],
  [
    { kind: 'pr', number: 7 },
    [
      'look at https://example.com/own/project/pull/7/files',
      'Be brief. Review the changes in PR 7',
      'review own/project#7',
      'review pull 7',
    ],
  ],
  [
    commit('HEAD'),
    [
      'the last commit',
      'Review my latest commit.',
      'is the last commit safe?',
      'review HEAD',
      'review this commit',
      "what's wrong with my last commit",
      'review only the last commit',
      'review my changes in the last commit',
    ],
  ],
  [commit('HEAD~2..HEAD'), ['the last 2 commits', 'check my last two commits', 'review HEAD~2..HEAD.']],
  [commit('main..HEAD'), ['main..HEAD', 'review `main..HEAD`', 'review the changes between main and HEAD']],
  [commit('v1.2...work'), ['review commits v1.2...work', 'review https://example.com/own/project/compare/v1.2...work']],
  [commit('v1.2..work'), ['review v1.2 to work']],
  [commit('other'), ['review the last commit on other']],
  [commit('other~2..other'), ['the last two commits of the other branch']],
  [{ kind: 'branch', name: 'feat/login' }, ['review feat/login', 'review branch feat/login']],
  [commit('mian..HEAD'), ['mian..HEAD']],
  [commit(hash), [hash, `review commit ${hash}`, `https://example.com/own/project/commit/${hash}`]],
  [commit('HEAD~1'), ['review HEAD~1', 'commit HEAD~1']],
  [{ kind: 'staged' }, ['staged', 'review my staged changes', "check what's staged"]],
  [
    { kind: 'uncommitted' },
    ['review uncommitted changes', 'review my changes since the last commit', "review what I haven't committed"],
  ],
  [{ kind: 'base', ref: 'v1.2' }, ['everything since v1.2', 'review this branch against v1.2', 'review since v1.2.']],
  [{ kind: 'branch', name: 'other' }, ['review branch other', 'review the other branch']],
  [
    only('lib/'),
    [
      'only lib/',
      'lib/',
      'review lib/',
      'lib/ only',
      'focus on security, only lib/',
      'review my changes in lib/',
      'review this change but only in lib/',
      'only review lib/.',
    ],
  ],
  [
    only(':!test/'),
    [
      'review everything except test/',
      'everything but not test/',
      'review this change, excluding test/.',
      'Review this change. Ignore test/',
      'review this for races, but skip the files in test/',
    ],
  ],
  [only(':!docs/plan.md'), ['review all files other than docs/plan.md']],
  [only(':!docs', ':!test'), ['review everything except the docs and test folders']],
  [only('lib/', ':!lib/a.js'), ['only lib/, but not lib/a.js', 'review lib/ except lib/a.js']],
  [commit('HEAD', { only: [':!*.md'] }), ['review the last commit except *.md']],
  [only('lib', 'test'), ['just lib and test', 'review only the lib and test folders']],
  [only('lib/a.js', '*.ts'), ['only lib/a.js, *.ts']],
  [only('my app'), ['review only "my app"']],
  [only('docs/plan.md'), ['review this change, only docs/plan.md']],
  [
    commit('HEAD', { only: ['lib/'] }),
    ['the last commit, only lib/', 'review the last commit in lib/', 'review only lib/ in the last commit'],
  ],
  [
    null,
    [
      'review this change',
      'Review this change. It undoes the last commit',
      'review this, it fixes a bug in the last commit',
      'The last commit added a cache; review this change',
      'do not review the last commit',
      'Kafka or an outbox? We tried one in PR 42',
      'fix the bug introduced in PR 42',
      'is #1 or #2 better?',
      'count from 1..10, wait...what',
      'review this change against injection',
      'is a staged rollout wise?',
      'are HEAD requests cached?',
      'is the main branch protected?',
      'review not only lib/ but all of it',
      'should we ship only lib/ in the package?',
      'just test this',
      'Review this change. Also check docs/ for typos',
      'review this change, check lib/ with care',
      'lib/ is slow. Why?',
      'only docs/plan.md',
      'review lib/a.js',
      'review the two-phase commit',
      'review error-handling',
      'review the change to ignore docs/',
      "review this change, and don't skip test/",
      'Review this change. It lints everything, except test/.',
      'should we skip test/?',
      'everything except test/ is slow',
      'review this branch carefully',
      'review branch again',
      'review branch protection rules',
      'review the current branch',
      'review the whole branch',
      'review the feature branch',
      'review the else branch in lib/a.js',
      'review the new branch protection rules',
      'review the error branch',
    ],
  ],
])('words choose %j', (selection, requests) => {
  const chosen = requests.map((request) => [request, choose(request).selection]);
  expect(Object.fromEntries(chosen)).toEqual(Object.fromEntries(requests.map((request) => [request, selection])));
});

test('flags win over words, and what was taken or passed over is said', () => {
  expect(choose('the last commit, only lib/').notes).toEqual([
    'Took "the last commit" to mean --commit HEAD.',
    'Took "only lib/" to mean --path lib/.',
  ]);
  expect(choose('review PR 42, only lib/', { kind: 'staged' })).toMatchObject({
    selection: { kind: 'staged', only: ['lib/'] },
    notes: [expect.stringContaining('--path lib/'), expect.stringContaining('"PR 42" does not change it')],
  });
  const pathAlone = { kind: 'branch', isDefault: true, only: ['test'] };
  expect(choose('the last commit, only lib/', pathAlone).selection).toEqual(commit('HEAD', { only: ['test'] }));
  expect(choose('review this change, a follow-up to PR 42').notes).toEqual([
    expect.stringContaining('ask "review PR 42"'),
  ]);
});

test.each([
  ['review https://example.com/else/where/pull/7', 'No remote of this repository is else/where'],
  ['review the changes since yesterday', '"yesterday" names no commit'],
  ['review the last few commits', 'how many'],
  ['review the second to last commit', 'which commits'],
  ['review PRs 41 and 42', 'one pull request'],
  ['review v1.2', 'A tag'],
  ['review feat/logni', '"feat/logni" names no commit'],
  ['review branch nosuch', '"nosuch" names no commit'],
  ['review the nosuch branch', '"nosuch" names no commit'],
  ['Please review the login branch for races', '"login" names no commit'],
  ['review this against develop', '"develop" names no commit'],
  ['review my unpushed commits', 'no upstream'],
])('"%s" is refused, and is not the whole branch', (request, cause) => {
  expect(choose(request).refusal.message).toContain(cause);
});

test('a question that names a version of something else is not refused', () => {
  expect(choose('Compared to v2.0, is the new driver faster?').refusal).toBeNull();
});
