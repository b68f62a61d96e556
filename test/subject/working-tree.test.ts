import { createHash } from 'node:crypto';
import { chmodSync, existsSync, readdirSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findFolders } from '../../src/config/folders.ts';
import { git } from '../../src/git/run.ts';
import { SKIPPED } from '../../src/subject/skip.ts';
import { openSnapshotObjects } from '../../src/subject/workspace/stored-tree.ts';
import { createRepo, tempFolder, writeFiles } from '../support/repo.ts';
import { diffOf, freeze } from '../support/subject.ts';

const touch = (repo, path) => utimesSync(join(repo.root, path), 1, 1);
const gitFolderOf = (repo) => new Set(readdirSync(join(repo.root, '.git'), { recursive: true }));

/** Git over the user's objects and council's own. */
async function frozenGit(repo, ...args) {
  return git(repo.root, args, openSnapshotObjects(await findFolders(repo.root)));
}
const allObjects = (repo) => frozenGit(repo, 'cat-file', '--batch-all-objects', '--batch');

test('an untracked credential file is named, enters no git object, and its values are masked elsewhere', async () => {
  const value = ['Zq81', 'mVx4', 'Lw92', 'Tk7p'].join('');
  const repo = createRepo().write({ '.env': `DB_PASSWORD=${value}\nHOST=kept-out`, 'api/prod.env': 'B=kept-out' });
  repo.write({ 'a.js': `connect('${value}');\n` }).git('add', '-N', 'api/prod.env');
  symlinkSync('/kept-out', join(repo.root, '.env.local'));
  const subject = await freeze(repo.root);
  expect(diffOf(subject)).toEqual({
    '.env': SKIPPED.secret,
    '.env.local': SKIPPED.secret,
    'api/prod.env': SKIPPED.secret,
    'a.js': ["+connect('[MASKED]');"],
  });
  await freeze(repo.root, 'question');
  expect(await allObjects(repo)).not.toContain('kept-out');
});

test('the frozen tree is what git would commit through a clean filter', async () => {
  const repo = createRepo({ '.gitattributes': '*.nb filter=strip text\n' });
  repo.git('config', 'strip.word', 'output');
  repo.git('config', 'filter.strip.clean', 'sed "/^$(git config strip.word)/d"; echo %f');
  repo.commit({ 'touched.nb': 'code\noutput 1\n', 'rerun.nb': 'code\noutput 1\n', 'edited.nb': 'old\n', 'run.nb': '' });
  repo.write({ 'rerun.nb': 'code\noutput 22\n', 'edited.nb': 'new\r\noutput 3\n', 'é/$(a) b.nb': 'output 4\n' });
  touch(repo, 'touched.nb');
  chmodSync(join(repo.root, 'run.nb'), 0o755);
  const before = gitFolderOf(repo);

  const subject = await freeze(repo.root);
  expect(diffOf(subject)).toEqual({
    'edited.nb': ['-old', '+new', ' edited.nb'],
    'run.nb': [],
    'é/$(a) b.nb': ['+é/$(a) b.nb'],
  });
  expect(await allObjects(repo)).not.toContain('output');
  expect(gitFolderOf(repo)).toEqual(before);
  expect(subject.snapshot.tree).toBe(repo.commit().git('rev-parse', 'HEAD^{tree}'));
  touch(repo, 'rerun.nb');
  expect((await freeze(repo.root, { kind: 'commit', ref: 'HEAD' })).snapshot.isCheckout).toBe(true);
});

test('a Git LFS file is its pointer, without git-lfs, and a touched one is no change', async () => {
  const pointer = (text) =>
    `version https://git-lfs.github.com/spec/v1\noid sha256:${createHash('sha256').update(text).digest('hex')}\nsize ${text.length}\n`;
  const rows = 'private row\n'.repeat(20_000);
  const stored = { 'same.csv': pointer(rows), 'edited.csv': pointer('old'), 'absent.csv': pointer('absent') };
  const repo = createRepo({ '.gitattributes': '*.csv filter=lfs -text\n', 'empty.csv': '', ...stored });
  repo.git('config', 'filter.lfs.process', 'git-lfs filter-process');
  repo.write({ 'same.csv': rows, 'edited.csv': `${rows}1`, 'new.csv': `${rows}2`, 'a.sh': `${pointer('')}run\n` });
  for (const path of ['absent.csv', 'empty.csv']) touch(repo, path);

  const subject = await freeze(repo.root, 'branch', { max_bytes: 1000 });
  expect(diffOf(subject)).toEqual({ 'edited.csv': SKIPPED.lfs, 'new.csv': SKIPPED.lfs, 'a.sh': expect.any(Array) });
  expect(await frozenGit(repo, 'show', `${subject.snapshot.tree}:new.csv`)).toBe(pointer(`${rows}2`).trim());
  expect(await allObjects(repo)).not.toContain('private row');
});

test('a filter that needs the checkout, fails or hangs leaves its file named, and no reviewed code runs', async () => {
  const trace = join(tempFolder(), 'ran');
  const repo = createRepo({ '.gitignore': 'venv\n', 'fails.x': 'old\n' });
  writeFiles(repo.root, { 'strip.sh': `echo > ${trace}; cat`, 'venv/strip.sh': 'sed /private/d' });
  const filters = {
    relative: 'sh strip.sh || cat',
    absolute: `sh "${repo.root}/strip.sh"`,
    searches: 'sh ./stri?.sh',
    crypt: 'cat "$(git rev-parse --git-dir)/config"',
    fails: 'cat; exit 1',
    hangs: 'sleep 600',
    floods: 'cat /dev/zero',
  };
  const names = [...Object.keys(filters), 'process', 'own'];
  for (const [name, command] of Object.entries(filters)) repo.git('config', `filter.${name}.clean`, command);
  repo.git('config', 'filter.process.process', 'cat');
  repo.git('config', 'filter.own.clean', `sh "${repo.root}/venv/strip.sh"`);
  repo.write({ '.git/info/attributes': names.map((name) => `${name}.x filter=${name}\n`).join('') });
  repo.write(Object.fromEntries(names.map((name) => [`${name}.x`, 'public\nprivate row\n'])));
  const timeout = AbortSignal.timeout.bind(AbortSignal);
  const shortened = vi.spyOn(AbortSignal, 'timeout').mockImplementation((ms) => timeout(ms / 5));
  onTestFinished(() => shortened.mockRestore());

  const subject = await freeze(repo.root);
  expect(diffOf(subject)).toEqual({
    ...Object.fromEntries(names.map((name) => [`${name}.x`, SKIPPED.filtered])),
    'own.x': ['+public'],
    'strip.sh': expect.any(Array),
  });
  expect(subject.notes).toEqual([expect.stringMatching(/`git add` these.*fails\.x/)]);
  expect(existsSync(trace)).toBe(false);
  expect(await allObjects(repo)).not.toContain('private row');
});
