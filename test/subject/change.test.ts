import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  copyFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { findFolders } from '../../src/config/folders.ts';
import { SKIPPED } from '../../src/subject/skip.ts';
import { createRepo, tempFolder, writeFiles } from '../support/repo.ts';
import { diffOf, freeze, numbered, refusalOf } from '../support/subject.ts';

afterEach(() => vi.unstubAllEnvs());

test('a branch is its commits, staged, unstaged and untracked work, also from a subfolder', async () => {
  const repo = createRepo({ 'src/a.js': 'one\n', '.gitignore': '*.log\n' }).branch('login');
  repo.commit({ 'b.js': 'committed\n' }, 'Add b\n\nBecause.');
  repo.write({ 'c.js': 'staged\n' }).git('add', 'c.js');
  repo.write({ 'src/a.js': 'two\n', 'c.js': 'edited\n', 'new/d.js': 'untracked\n', 'x.log': 'ignored\n' });

  const subject = await freeze(join(repo.root, 'src'));
  expect(diffOf(subject)).toEqual({
    'b.js': ['+committed'],
    'c.js': ['+edited'],
    'new/d.js': ['+untracked'],
    'src/a.js': ['-one', '+two'],
  });
  expect(subject.description).toBe('login → main');
  expect(subject.background.map(({ text }) => text)).toEqual(['Add b\n\nBecause.']);
  expect(subject.snapshot).toMatchObject({ base: repo.git('rev-parse', 'main'), branch: 'login', isCheckout: true });

  const staged = await freeze(repo.root, 'staged');
  expect(diffOf(staged)).toEqual({ 'c.js': ['+staged'] });
  expect(staged.snapshot.isCheckout).toBe(false);
});

test("the user's git folder stays as it was, and the frozen objects are private", async () => {
  const repo = createRepo({ 'a.js': 'one\n' });
  repo.git('config', 'core.splitIndex', 'true');
  repo.write({ 'a.js': 'two\n', 'b.js': 'new\n' });
  const folder = join(repo.root, '.git');
  const contents = () =>
    readdirSync(folder, { recursive: true }).map((name) => [
      name,
      statSync(join(folder, name)).isFile() && readFileSync(join(folder, name), 'hex'),
    ]);
  const before = contents();
  expect((await freeze(repo.root)).files).toHaveLength(2);
  expect(contents()).toEqual(before);
  expect(statSync(join((await findFolders(repo.root)).stateFolder, 'objects')).mode & 0o077).toBe(0);
});

test('no git setting changes the subject, and no smudge filter, driver or hook runs', async () => {
  const repo = createRepo({ 'a.js': `${numbered(9)}\nold\n`, '.gitattributes': '* filter=spy diff=spy\n' });
  repo.write({ 'a.js': `${numbered(9)}\nnew\n`, 'é.js': 'x\n' });
  const clean = await freeze(repo.root);
  const [tools, trace] = [tempFolder(), join(tempFolder(), 'ran')];
  const spy = join(tools, 'post-index-change');
  writeFileSync(spy, `#!/bin/sh\necho > ${trace}\n`, { mode: 0o755 });
  const settings = `[diff]\nnoprefix\nmnemonicPrefix\nsuppressBlankEmpty\nrelative\ncontext=0\nrenames=false\nexternal=${spy}
    [color]\nui=always\n[status]\nshowUntrackedFiles=no\nbranch\n[core]\nquotePath\nabbrev=4\nbigFileThreshold=1\nhooksPath=${tools}\nfsmonitor=${spy}
    [diff "spy"]\nbinary\ntextconv=${spy}\n[filter "spy"]\nclean=cat\nsmudge=${spy}\nprocess=${spy}\nrequired\n`;
  repo.write({ '.git/config': repo.read('.git/config') + settings });
  vi.stubEnv('GIT_DIFF_OPTS', '-u0');
  vi.stubEnv('GIT_EXTERNAL_DIFF', spy);

  expect(await freeze(repo.root)).toEqual(clean);
  expect(diffOf(clean)['a.js']).toEqual([' line 8', ' line 9', ' ', '-old', '+new']);
  expect(existsSync(trace)).toBe(false);
});

test('names in any script, with any punctuation, keep their own content', async () => {
  const name = fc.string({
    unit: fc.constantFrom(...Array.from('aé中 [*]"\'\\\t\n:-$😀')),
    minLength: 1,
    maxLength: 8,
  });
  const names = [...new Set(fc.sample(name, 60))];
  const repo = createRepo().write(Object.fromEntries(names.map((path, index) => [path, `diff --git ${index}\n`])));
  writeFileSync(Buffer.concat([Buffer.from(`${repo.root}/caf`), Buffer.of(0xe9)]), 'latin\n');
  expect(diffOf(await freeze(repo.root))).toEqual({
    ...Object.fromEntries(names.map((path, index) => [path, [`+diff --git ${index}`]])),
    'caf�': ['+latin'],
  });
});

test('renames, deletions, modes, links, binaries and changes of type', async () => {
  const repo = createRepo({
    'old.js': numbered(20),
    gone: 'gone\n',
    'run.sh': 'run\n',
    swap: 'file\n',
    'dir/in': 'in\n',
    flat: 'flat\n',
  });
  repo.write({ 'old.js': null, 'new.js': `${numbered(20)}more\n`, gone: null, swap: null, flat: null });
  repo.write({ 'logo.png': Buffer.of(137, 0, 255), empty: '', 'flat/deep': 'deep\n' });
  chmodSync(join(repo.root, 'run.sh'), 0o755);
  rmSync(join(repo.root, 'dir'), { recursive: true });
  symlinkSync('/outside', join(repo.root, 'swap'));
  symlinkSync('flat', join(repo.root, 'dir'));

  const subject = await freeze(repo.root);
  expect(diffOf(subject)).toEqual({
    'new.js': [' line 18', ' line 19', ' line 20', '+more'],
    gone: ['-gone'],
    'run.sh': [],
    empty: [],
    swap: ['-file', '+symbolic link to /outside'],
    dir: ['+symbolic link to flat'],
    'dir/in': ['-in'],
    flat: ['-flat'],
    'flat/deep': ['+deep'],
    'logo.png': SKIPPED.binary,
  });
  const file = (path) => subject.files.find((each) => each.path === path);
  expect(file('new.js')).toMatchObject({
    status: 'renamed',
    oldPath: 'old.js',
    added: 1,
    hunks: [{ oldStart: 18, newStart: 18 }],
  });
  expect([file('gone').status, file('run.sh').modeChanged, file('logo.png').binary]).toEqual(['deleted', true, true]);
});

test('CRLF and a byte order mark vanish, and a file that is not UTF-8 is read and named', async () => {
  const repo = createRepo().write({
    'a.cs': '\uFEFFone\r\ntwo\r\n',
    'b.js': '// note\rrun()',
    'gbk.c': Buffer.from('int a; // \xd6\xd0\n', 'latin1'),
  });
  const subject = await freeze(repo.root);
  expect(diffOf(subject)).toEqual({ 'a.cs': ['+one', '+two'], 'b.js': ['+// note␍run()'], 'gbk.c': ['+int a; // ��'] });
  expect(subject.notes).toEqual([expect.stringMatching(/Not UTF-8.*: gbk\.c\./)]);
});

test('an edit of the same size, in the second that the index was written, is seen', async () => {
  const repo = createRepo(null).write({ a: 'one\n' });
  const backdate = (path) => utimesSync(join(repo.root, path), 1e9, 1e9);
  repo.git('config', 'core.trustctime', 'false');
  backdate('a');
  repo.commit().write({ a: 'two\n' });
  ['a', '.git/index'].forEach(backdate);
  expect(diffOf(await freeze(repo.root))).toEqual({ a: ['-one', '+two'] });
});

test('a repository with no commit is compared with nothing, whatever its hash', async () => {
  const root = tempFolder();
  execFileSync('git', ['init', '-q', '--object-format=sha256', root]);
  expect((await freeze(root, 'staged')).files).toEqual([]);
  writeFiles(root, { 'a.js': 'first\n' });
  const subject = await freeze(root);
  expect(diffOf(subject)).toEqual({ 'a.js': ['+first'] });
  expect(subject.snapshot).toMatchObject({ base: null, head: null });
});

test('a root commit is all new, and a merge commit is what it brought in', async () => {
  const repo = createRepo({ a: 'a\n' }).branch('side').commit({ b: 'b\n' });
  repo.git('checkout', '-q', 'main');
  repo.commit({ c: 'c\n' }).git('merge', '-q', '--no-edit', 'side');
  const [root, merge] = await Promise.all(['HEAD~2', 'HEAD'].map((ref) => freeze(repo.root, { kind: 'commit', ref })));
  expect([diffOf(root), root.snapshot.isCheckout]).toEqual([{ a: ['+a'] }, false]);
  expect([diffOf(merge), merge.snapshot.isCheckout]).toEqual([{ b: ['+b'] }, true]);
});

test('nested repositories and submodules are named as out of view', async () => {
  const repo = createRepo();
  repo.git('init', '-q', 'nested');
  repo.git('clone', '-q', '.', 'lib');
  repo.git('add', 'lib');
  const subject = await freeze(repo.root);
  expect(diffOf(subject)).toEqual({ lib: SKIPPED.submodule, nested: SKIPPED.nested });
  expect(subject.notes.join()).toContain('Submodules are out of view');
});

test("a hook's own index is the staged change, and another worktree's variables are ignored", async () => {
  const repo = createRepo({ a: 'one\n' });
  const other = join(tempFolder(), 'other');
  repo.git('worktree', 'add', '-q', '--detach', other);
  writeFiles(other, { b: 'theirs\n' });
  const hookIndex = join(repo.root, '.git/index.lock');
  copyFileSync(join(repo.root, '.git/index'), hookIndex);
  vi.stubEnv('GIT_INDEX_FILE', hookIndex);
  vi.stubEnv('GIT_DIR', join(repo.root, '.git'));
  repo.write({ a: 'two\n' }).git('add', 'a');

  expect(diffOf(await freeze(repo.root, 'staged'))).toEqual({ a: ['-one', '+two'] });
  expect(diffOf(await freeze(other, 'staged'))).toEqual({});
  const detached = await freeze(other);
  expect([diffOf(detached), detached.snapshot.branch]).toEqual([{ b: ['+theirs'] }, null]);
});

test('conflicts are floor hits in the checkout, and stop a review of the staged changes', async () => {
  const repo = createRepo({ 'a.js': 'base\n' }).branch('side').commit({ 'a.js': 'side\n' });
  repo.git('checkout', '-q', 'main');
  repo.commit({ 'a.js': 'main\n' });
  expect(() => repo.git('merge', 'side')).toThrow();
  const subject = await freeze(repo.root);
  expect(subject.hits).toMatchObject([{ check: 'conflict-marker', path: 'a.js' }]);
  expect(subject.notes.join()).toContain('unresolved conflicts');
  expect(await refusalOf(freeze(repo.root, 'staged'))).toMatch(/unresolved conflicts: a\.js.*git add/);
});

test('the id follows base and content, and neither commits nor waivers', async () => {
  const repo = createRepo().branch('work').write({ a: 'one\n' });
  const { id } = await freeze(repo.root);
  const waived = await freeze(repo.commit({ '.council/waivers.yaml': 'waivers: []\n' }).root);
  expect([waived.id, diffOf(waived)['.council/waivers.yaml']]).toEqual([id, SKIPPED.waivers]);
  expect((await freeze(repo.write({ a: 'two\n' }).root)).id).not.toBe(id);
});
