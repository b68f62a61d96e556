import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { findFolders } from '../../src/config/folders.ts';
import { namedFiles } from '../../src/subject/named-files.ts';
import { resolveTarget } from '../../src/subject/target.ts';
import { createRepo, tempFolder, writeFiles } from '../support/repo.ts';
import { diffOf, freeze, numbered, refusalOf, TOKEN } from '../support/subject.ts';

afterEach(() => vi.unstubAllEnvs());

// main: start, later. release: start, release. work: start, release, work.
const origin = createRepo({ a: 'a\n' }).branch('release').commit({ r: 'r\n' }).branch('work').commit({ w: 'w\n' });
origin.git('checkout', '-q', 'main');
origin.commit({ later: 'later\n' });
const [start, release, work, later] = origin.git('rev-parse', 'main~', 'release', 'work', 'main').split('\n');

function clone(...flags) {
  const root = tempFolder();
  origin.git('clone', '-q', '--template=', ...flags, `file://${origin.root}`, root);
  return { root, git: (...args) => origin.git('-C', root, ...args) };
}

async function baseOf(cwd, selection = { kind: 'branch' }) {
  return (await resolveTarget(selection, await findFolders(cwd))).rulesRevision;
}

test("the base is the merge base with the default branch, or in CI with the pull request's", async () => {
  const { root } = clone('-b', 'work');
  expect(await baseOf(root)).toBe(start);
  expect(await baseOf(root, { kind: 'base', ref: 'origin/release' })).toBe(release);
  expect(await baseOf(root, { kind: 'staged' })).toBe(work);
  vi.stubEnv('GITHUB_BASE_REF', 'release');
  expect(await baseOf(root)).toBe(release);
  vi.stubEnv('GITHUB_BASE_REF', 'absent');
  expect(await refusalOf(baseOf(root))).toMatch(/absent, has not been fetched.*fetch-depth: 0/);
  vi.stubEnv('GITHUB_BASE_REF', '');
  vi.stubEnv('CI_MERGE_REQUEST_DIFF_BASE_SHA', release);
  expect(await baseOf(root)).toBe(release);
});

test('on the default branch the base is HEAD, and a branch starts from the nearer of its tips', async () => {
  const { root, git } = clone();
  git('commit', '-q', '--allow-empty', '-m', 'Not pushed');
  const unpushed = git('rev-parse', 'HEAD');
  expect(await baseOf(root)).toBe(unpushed);
  git('checkout', '-q', '-b', 'next');
  expect(await baseOf(root)).toBe(unpushed);
  git('reset', '-q', '--hard', later);
  git('branch', '-f', 'main', start);
  expect(await baseOf(root)).toBe(later);
});

test("the base is the branch's upstream or any remote's default, and never its own pushed copy", async () => {
  const { root, git } = clone('-o', 'github');
  git('checkout', '-q', '--no-track', '-b', 'mine', 'github/main');
  git('branch', '-f', 'main', start);
  expect(await baseOf(root)).toBe(later);
  git('remote', 'set-head', 'github', '-d');
  expect(await baseOf(root)).toBe(later);
  git('reset', '-q', '--hard', work);
  git('remote', 'set-head', 'github', 'release');
  expect(await baseOf(root)).toBe(release);
  git('remote', 'set-head', 'github', 'main');
  git('branch', '-u', 'github/release');
  expect(await baseOf(root)).toBe(release);
  git('push', '-q', '-u', 'github', 'mine:published');
  expect(await baseOf(root)).toBe(start);
  git('checkout', '-q', 'work');
  expect(await baseOf(root)).toBe(start);
  git('checkout', '-q', '--track', '-b', 'stacked', 'work');
  expect(await baseOf(root)).toBe(work);
});

test('a shallow clone stops with the fix, stays shallow, and works once the fix is applied', async () => {
  const { root, git } = clone('--depth=1', '-b', 'work');
  const fix = /shallow clone.*git fetch --unshallow/;
  expect(await refusalOf(baseOf(root))).toMatch(fix);
  expect(await refusalOf(baseOf(root, { kind: 'commit', ref: 'HEAD' }))).toMatch(fix);
  git('fetch', '-q', '--depth=1', 'origin', 'main:refs/remotes/origin/main');
  expect(await refusalOf(baseOf(root))).toMatch(fix);
  expect(await baseOf(root, { kind: 'uncommitted' })).toBe(work);
  git('fetch', '-q', '--unshallow', 'origin', '+refs/heads/*:refs/remotes/origin/*');
  expect(await baseOf(root)).toBe(start);
});

test('a range is the commits that its second end adds, whatever the first has gained', async () => {
  const { root, git } = clone('-b', 'work');
  const range = (ref) => freeze(root, { kind: 'commit', ref });
  for (const ref of ['origin/main..HEAD', 'origin/main...work', 'origin/main..'])
    expect(diffOf(await range(ref))).toEqual({ r: ['+r'], w: ['+w'] });
  expect(await range('HEAD~2..HEAD~')).toMatchObject({
    description: 'commits HEAD~2..HEAD~',
    snapshot: { base: start, head: release },
  });
  expect((await range('HEAD~^!')).description).toBe('commits HEAD~^..HEAD~');
  git('update-ref', 'refs/remotes/origin/theirs', 'HEAD~');
  expect((await range('theirs..')).description).toBe('commits theirs..HEAD');
  expect(await refusalOf(range('HEAD..HEAD~'))).toContain('The older end goes first: HEAD~..HEAD');
  expect(await refusalOf(range('mian..HEAD'))).toContain('"mian" names no commit');
});

test('an unknown ref, an option for a ref and a folder outside git are usage errors', async () => {
  expect(await refusalOf(baseOf(origin.root, { kind: 'base', ref: 'mian' }))).toContain('"mian" names no commit');
  expect(await refusalOf(baseOf(origin.root, { kind: 'commit', ref: '--all' }))).toContain('names no commit');
  expect(await refusalOf(baseOf(tempFolder()))).toMatch(/not in a git repository.*--file/);
});

test('a request names the files that exist', async () => {
  const cwd = tempFolder();
  writeFiles(cwd, { 'docs/plan.md': '', 'my notes.md': '', build: '', 'a.ts': '' });
  const request = `Let's build docs/plan.md, "my notes.md" (a.ts:12) and gone.md in docs/. See @docs/plan.md.`;
  expect(namedFiles(request, await findFolders(cwd))).toEqual(['my notes.md', 'docs/plan.md', 'a.ts']);
});

describe('a pull request', () => {
  const view = {
    title: 'Add w',
    body: 'Why',
    url: 'https://example.com/o/r/pull/7',
    baseRefName: 'main',
    headRefName: 'work',
    headRefOid: work,
  };
  const selection = { kind: 'pr', number: 7 };

  function installGh(script) {
    const bin = tempFolder();
    writeFileSync(join(bin, 'gh'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    vi.stubEnv('PATH', `${bin}:${process.env.PATH}`);
  }

  test.each([
    ['a current gh', `echo '${JSON.stringify({ ...view, baseRefOid: later })}'`],
    [
      'an old gh',
      `case "$5" in *baseRefOid*) echo 'Unknown JSON field' >&2; exit 1;; esac; echo '${JSON.stringify(view)}'`,
    ],
  ])('is fetched through %s, and no ref moves', async (_, script) => {
    origin.git('update-ref', 'refs/pull/7/head', work);
    const { root, git } = clone('--single-branch', '-b', 'release');
    const refs = git('show-ref', '--head');
    installGh(script);
    const subject = await freeze(root, selection);
    expect(diffOf(subject)).toEqual({ r: ['+r'], w: ['+w'] });
    expect(subject.snapshot).toMatchObject({ base: start, head: work, isCheckout: false });
    expect(subject.background[0]).toEqual({ title: 'Pull request #7', text: 'Add w\n\nWhy' });
    expect(git('show-ref', '--head')).toBe(refs);
  });

  test("brings the text of its own repository's linked issues, masked and bounded; a failure is a note", async () => {
    const body = [
      'Fixes #1, resolves: O/R#2 and closes https://example.com/o/r/issues/3. It is our #9 priority.',
      'Fixes o/private#4, closes https://elsewhere.example/o/r/issues/5 and fixes #1 again.',
      '<!-- Fixes #123 -->',
      '```\nfixes #8\n```',
    ].join('\n');
    const closingIssuesReferences = [{ url: 'https://example.com/o/r/issues/6' }];
    const answers = tempFolder();
    writeFiles(answers, {
      7: JSON.stringify({ ...view, body, baseRefOid: later, closingIssuesReferences }),
      6: JSON.stringify({ title: 'Linked by hand', body: '' }),
      1: JSON.stringify({ title: 'Crash', body: `With ${TOKEN}\n${numbered(2000)}` }),
    });
    installGh(`echo "$*" >> ${answers}/asked; cat ${answers}/$3`);
    const { background, notes } = await freeze(origin.root, selection);

    const issues = background.filter(({ title }) => title.startsWith('Issue'));
    expect(issues.map(({ title }) => /\d+/.exec(title)[0])).toEqual(['6', '1']);
    expect(issues[1].text).toMatch(/^Crash\n\nWith \[MASKED\]\nline 1\n[^]{7900,8000}\[The rest is left out.\]$/);
    expect(readFileSync(join(answers, 'asked'), 'utf8').trim().split('\n').slice(1).sort()).toEqual(
      [1, 2, 6].map((number) => `issue view ${number} --json title,body --repo=example.com/o/r`),
    );
    expect(notes).toEqual([
      'Seats get the first 8,000 characters of the linked issue #1.',
      expect.stringMatching(/^gh could not read the linked issue #2: .*No such file/),
      'Only the first 3 linked issues are read. Left out: #3.',
      'Linked issues of other repositories are not read: example.com/o/private#4, elsewhere.example/o/r#5.',
    ]);
  });

  test('says when gh is missing or fails', async () => {
    expect(await refusalOf(freeze(origin.root, selection))).toContain('gh is not installed');
    installGh('echo "no pull requests found" >&2; exit 1');
    expect(await refusalOf(freeze(origin.root, selection))).toMatch(/#7: no pull requests found.*gh auth status/);
  });
});
