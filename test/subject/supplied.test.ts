import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createTwoFilesPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DEFAULTS } from '../../src/config/config-schema.ts';
import { findFolders } from '../../src/config/folders.ts';
import { readPatch } from '../../src/subject/patch.ts';
import { SKIPPED } from '../../src/subject/skip.ts';
import { openWorkspace } from '../../src/subject/workspace/open.ts';
import { createRepo, tempFolder, writeFiles } from '../support/repo.ts';
import { diffOf, freeze, numbered, refusalOf, TOKEN } from '../support/subject.ts';

const PATCH = '--- a/src/a.js\n+++ b/src/a.js\n@@ -1,2 +1,2 @@\n keep\n-old\n+new\n';
const read = (text) => readPatch('x.patch', Buffer.from(text), DEFAULTS);
const piped = (text) => ({ kind: 'piped', bytes: Buffer.from(text) });
const windows = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;

test("a patch reads as git's own diff does, however it was printed or saved", async () => {
  const repo = createRepo({ 'src/a.js': '-- a\n\nold\n', 'old name': numbered(9), gone: 'gone\n' });
  repo.commit({
    'src/a.js': '\nnew',
    'old name': null,
    'new name': numbered(9),
    gone: null,
    '中 文.md': 'x\n',
    'a.png': Buffer.of(0, 1),
    'yarn.lock': 'x\n',
  });
  const shape = (subject) => [
    diffOf(subject),
    subject.files.map(({ path, oldPath, status }) => [path, oldPath, status]),
  ];
  const expected = shape(await freeze(repo.root, { kind: 'commit', ref: 'HEAD' }));
  const show = (...flags) => `${repo.git('show', ...flags)}\n`;
  const variants = [
    show(),
    windows(show()),
    show('--color'),
    show('--no-prefix'),
    show('--binary'),
    repo.git('format-patch', '-1', '--stdout'),
  ];
  for (const text of variants) expect(shape(read(text))).toEqual(expected);
});

test('any lines survive a patch, even those that look like its headers', () => {
  const line = fc.constantFrom(
    '',
    'a',
    '-- a/x',
    '++ b/x',
    '@@ -1 +1 @@',
    'diff --git a/y b/y',
    '\\ x',
    'Binary files a and b differ',
  );
  fc.assert(
    fc.property(fc.array(line), fc.array(line), (before, after) => {
      const [from, to] = [
        [...before, 'old\n'],
        [...after, 'new\n'],
      ].map((lines) => lines.join('\n'));
      const { files } = read(createTwoFilesPatch('a/f', 'b/f', from, to, '', '', { context: 99 }));
      const side = (marker) =>
        files[0].hunks[0].lines
          .filter((each) => each[0] !== marker)
          .map((each) => `${each.slice(1)}\n`)
          .join('');
      expect([files.length, side('+'), side('-')]).toEqual([1, from, to]);
    }),
  );
});

test('patches of other tools, a series and an empty one', () => {
  const lines = [' keep', '-old', '+new'];
  expect(
    diffOf(read(PATCH.replace('a/src/a.js', 'a.js.orig\t2026-01-01').replace('b/src/a.js', 'a.js\t2026-01-02'))),
  ).toEqual({ 'a.js': lines });
  expect(diffOf(read(`${PATCH}Binary files a/x.png and b/x.png differ\n`))).toEqual({
    'src/a.js': lines,
    'x.png': SKIPPED.binary,
  });
  expect(diffOf(read(PATCH.replaceAll('src/', '../../')))).toEqual({ 'a.js': lines });
  expect(diffOf(read(PATCH + PATCH))).toEqual({ 'src/a.js': [...lines, ...lines] });
  expect(read('\uFEFF\r\n').files).toEqual([]);
});

test.each([
  ['prose', 'Hello\n'],
  ['cut short', PATCH.replace('+new\n', '')],
  ['longer than its header says', `${PATCH}+hidden\n`],
  ['a combined diff', `${PATCH}diff --cc b\n--- a/b\n+++ b/b\n@@@ -1 -1 +1 @@@\n++x\n`],
  ['broken at a secret', PATCH.replace('-old', TOKEN)],
])('a patch that is %s is refused', (_, text) => {
  expect(() => read(text)).toThrow(/^x\.patch cannot be read as a patch(?!.*ghp_)/);
});

test('seats see the checkout with the patch in it, or no code where it does not fit', async () => {
  const repo = createRepo({ 'src/a.js': 'keep\nold\n' }).write({ 'x.patch': windows(PATCH) });
  const pending = await freeze(repo.root, { kind: 'patch', path: 'x.patch' });
  const workspace = await openWorkspace(pending, await findFolders(repo.root));
  expect([workspace.read('src/a.js'), pending.snapshot.isCheckout, repo.read('src/a.js')]).toEqual([
    'keep\nnew\n',
    false,
    'keep\nold\n',
  ]);
  await workspace.release();

  const applied = await freeze(repo.write({ 'src/a.js': 'keep\nnew\n' }).root, piped(PATCH));
  expect(applied).toMatchObject({ kind: 'patch', id: pending.id, snapshot: { isCheckout: true } });
  const unfit = await freeze(repo.write({ 'src/a.js': 'other\n' }).root, piped(PATCH));
  expect(unfit).toMatchObject({ snapshot: null, notes: [expect.stringContaining('does not fit')] });
});

test('documents read the same however they were saved, and a bad one is named', async () => {
  const cwd = tempFolder();
  const take = (...paths) => freeze(cwd, { kind: 'files', paths }, { max_bytes: 500 });
  writeFiles(cwd, {
    'plan.md': '# Plan\nShip\n',
    'empty.md': '\uFEFF',
    'a.pdf': '%PDF\0',
    'long.md': numbered(99),
    '.env': 'A=1\n',
  });
  const clean = await take('plan.md', './plan.md');
  expect(clean).toMatchObject({ kind: 'documents', description: 'plan.md', snapshot: null });
  expect(diffOf(clean)).toEqual({ 'plan.md': ['+# Plan', '+Ship'] });
  writeFiles(cwd, { 'plan.md': windows('# Plan\nShip\n') });
  expect(await take('plan.md')).toEqual(clean);
  expect(await take('empty.md')).toMatchObject({ files: [], notes: ['Empty: empty.md.'] });
  expect(diffOf(await take('.env'))).toEqual({ '.env': SKIPPED.secret });
  expect(await refusalOf(take('a.pdf'))).toContain('a.pdf is not UTF-8 text');
  expect(await refusalOf(take('gone.md'))).toContain('gone.md cannot be read: there is no such file');
  expect(await refusalOf(take('.'))).toContain('it is a folder');
  expect(await refusalOf(take('long.md'))).toContain('too much to review');
  expect((await freeze(cwd, piped(`# Plan\n\`\`\`diff\n${PATCH}\`\`\`\n`))).kind).toBe('documents');
});

test('a document in a repository has the masked checkout around it, and no link leads out', async () => {
  const repo = createRepo({ 'a.js': 'a\n', '.gitignore': 'plan.md\n' }).write({
    'docs/plan.md': 'Ship\n',
    'b.js': `use('${TOKEN}')\n`,
  });
  const subject = await freeze(join(repo.root, 'docs'), { kind: 'files', paths: ['plan.md'] });
  const workspace = await openWorkspace(subject, await findFolders(repo.root));
  expect(['docs/plan.md', 'a.js', 'b.js'].map((path) => workspace.read(path))).toEqual([
    'Ship\n',
    'a\n',
    "use('[MASKED]')\n",
  ]);
  await workspace.release();

  const outside = tempFolder();
  writeFiles(outside, { private: 'private\n' });
  symlinkSync(join(outside, 'private'), join(repo.root, 'link.md'));
  expect(await refusalOf(freeze(repo.root, { kind: 'files', paths: ['link.md'] }))).toContain(
    'leads out of the repository',
  );
});

test('a patch that ends after a header is refused, where it would pass as a change without text', () => {
  expect(() => read('diff --git a/a.js b/a.js\nindex 1111111..2222222 100644\n')).toThrow('cut short');
});

test('a coloured patch without its last line feed still fits the checkout', async () => {
  const repo = createRepo({ 'a.js': 'old\n' }).write({ 'a.js': 'new\n' });
  expect((await freeze(repo.root, piped(repo.git('diff', '--color')))).snapshot).toMatchObject({ isCheckout: true });
});

test.each(['a.ps1', 'a.txt', 'a.yml'])('a secret in %s in UTF-16 is found and masked', async (name) => {
  const repo = createRepo().write({ [name]: Buffer.from(`\uFEFF$a = 1\r\n$token = "${TOKEN}"\r\n`, 'utf16le') });
  const subject = await freeze(repo.root);
  expect(subject.hits).toMatchObject([{ check: 'secret', line: 2 }]);
  expect(diffOf(subject)[name]).toContain('+$token = "[MASKED]"');
});
