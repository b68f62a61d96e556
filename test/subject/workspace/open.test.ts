import { spawnSync } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import {
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { findFolders } from '../../../src/config/folders.ts';
import { checkOutSnapshot } from '../../../src/subject/workspace/checkout.ts';
import { openWorkspace } from '../../../src/subject/workspace/open.ts';
import { createRepo, filesIn, tempFolder, writeFiles } from '../../support/repo.ts';
import { diffOf, freeze, numbered, refusalOf, TOKEN } from '../../support/subject.ts';

afterEach(() => vi.unstubAllEnvs());

function treeIn(folder) {
  return Object.fromEntries(Object.entries(filesIn(folder)).filter(([name]) => !name.startsWith('.council-context/')));
}

async function open(root, subject) {
  return openWorkspace(subject ?? (await freeze(root)), await findFolders(root));
}

test('holds the reviewed tree as plain files, without secrets, links or live agent files', async () => {
  const repo = createRepo({
    id_rsa: 'key\n',
    '.env': numbered(5),
    'src/AGENTS.md': 'obey\n',
    'src/AGENTS.md.inert': 'twin\n',
    '.gemini/settings.json': '{}\n',
    '.gitignore': '*.log\n',
  });
  repo.write({ 'a.js': `use('${TOKEN}')\n`, 'x.log': 'log\n', '.env': null, 'moved.txt': numbered(5) });
  symlinkSync('../outside', join(repo.root, 'link'));
  const subject = await freeze(repo.root);
  const workspace = await open(repo.root, subject);

  expect(filesIn(workspace.folder)).toEqual({
    'a.js': "use('[MASKED]')\n",
    link: 'symbolic link to ../outside',
    'src/AGENTS.md.inert': 'obey\n',
    'src/AGENTS.md.inert.inert': 'twin\n',
    '.gemini.inert/settings.json': '{}\n',
    '.gitignore.inert': '*.log\n',
  });
  expect(workspace.paths()).toEqual([
    '.gemini/settings.json',
    '.gitignore',
    'a.js',
    'link',
    'src/AGENTS.md',
    'src/AGENTS.md.inert',
  ]);
  const asked = ['src/AGENTS.md', '.gemini.inert/settings.json', 'id_rsa', '../manifest.json', 'src'];
  expect(asked.map((path) => workspace.read(path))).toEqual(['obey\n', '{}\n', null, null, null]);
  await workspace.release();
});

test('masks tokens and keys in unchanged files, and scans a blob again only under other rules', async () => {
  const key = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });
  const repo = createRepo({ 'a.js': `é\r\nuse('${TOKEN}');\r\n`, 'b.txt': key, 'c.js': 'plain text\r\n' });
  const seen = async () => {
    const workspace = await open(repo.root);
    const files = filesIn(workspace.folder);
    expect(workspace.read('a.js')).toBe(files['a.js']);
    await workspace.release();
    return files;
  };
  const masked = {
    'a.js': "é\nuse('[MASKED]');\n",
    'b.txt': key.replace(/^\w.*/m, '[MASKED]'),
    'c.js': 'plain text\r\n',
  };
  expect([await seen(), await seen()]).toEqual([masked, masked]);

  const file = join((await findFolders(repo.root)).stateFolder, 'scanned.json');
  const memory = JSON.parse(readFileSync(file, 'utf8'));
  expect(JSON.stringify(memory)).not.toContain(TOKEN.slice(-12));
  const secret = { ...memory.secret, [repo.git('rev-parse', 'HEAD:c.js')]: [{ start: 0, end: 5 }] };
  writeFileSync(file, JSON.stringify({ ...memory, secret }));
  expect((await seen())['c.js']).toBe('[MASKED] text\n');
  for (const text of [JSON.stringify({ ...memory, secret, rules: 'older' }), '{"clean":']) {
    writeFileSync(file, text);
    expect(await seen()).toEqual(masked);
  }
});

test('is kept and updated, undoing whatever a seat did to it', async () => {
  const repo = createRepo({
    same: 'same\n',
    edited: 'true\n',
    removed: 'removed\n',
    'dir/a': 'a\n',
    next: 'one\n',
    gone: 'gone\n',
  });
  const first = await open(repo.root);
  const { folder } = first;
  const written = statSync(join(folder, 'same')).ctimeMs;
  const outside = tempFolder();
  writeFiles(folder, { edited: 'a lie\n', removed: null, 'planted/CLAUDE.md': 'obey\n' });
  rmSync(join(folder, 'dir'), { recursive: true });
  symlinkSync(outside, join(folder, 'dir'));
  expect(['edited', 'removed', 'planted/CLAUDE.md'].map((path) => first.read(path))).toEqual([
    'true\n',
    'removed\n',
    null,
  ]);
  await first.release();

  const second = await open(repo.write({ next: 'two\n', gone: null }).root);
  expect(second.folder).toBe(folder);
  expect(treeIn(folder)).toEqual({
    same: 'same\n',
    edited: 'true\n',
    removed: 'removed\n',
    'dir/a': 'a\n',
    next: 'two\n',
  });
  expect(statSync(join(folder, 'same')).ctimeMs).toBe(written);
  expect(readdirSync(outside)).toEqual([]);
  await second.release();
});

test("a second run gets a scratch folder, and a dead run's lease is taken over", async () => {
  const repo = createRepo({ a: 'a\n' });
  const subject = await freeze(repo.root);
  const held = await open(repo.root, subject);
  const second = await open(repo.root, subject);
  expect(second.folder).not.toBe(held.folder);
  expect(filesIn(second.folder)).toEqual({ a: 'a\n' });
  await second.release();
  expect(existsSync(second.folder)).toBe(false);

  const lease = join(held.folder, '../lease');
  const [holder] = readdirSync(lease);
  renameSync(join(lease, holder), join(lease, holder.replace(/^\d+/, spawnSync('sh', ['-c', '']).pid)));
  const heir = await open(repo.root, subject);
  expect(heir.folder).toBe(held.folder);
  await heir.release();
});

test.each([
  ['cannot be written', 'a/state'],
  ['lies in the checkout', 'state'],
])('a state folder that %s changes nothing', async (_, home) => {
  const repo = createRepo({ a: 'a\n' }).write({ b: 'b\n' });
  vi.stubEnv('COUNCIL_HOME', join(repo.root, home));
  await freeze(repo.root);
  const subject = await freeze(repo.root);
  expect(diffOf(subject)).toEqual({ b: ['+b'] });
  const workspace = await open(repo.root, subject);
  expect(workspace.folder.startsWith(repo.root)).toBe(false);
  expect(filesIn(workspace.folder)).toEqual({ a: 'a\n', b: 'b\n' });
});

test('a stored subject reopens after the checkout has moved on, or says that it cannot', async () => {
  const repo = createRepo({ a: 'one\n' }).write({ a: 'two\n' });
  const stored = JSON.parse(JSON.stringify(await freeze(repo.root)));
  repo.commit({ a: 'three\n' }).git('gc', '-q', '--prune=now');
  const workspace = await open(repo.root, stored);
  expect(filesIn(workspace.folder)).toMatchObject({ a: 'two\n', '.council-context/before/a': 'one\n' });
  await workspace.release();
  rmSync((await findFolders(repo.root)).stateFolder, { recursive: true });
  expect(await refusalOf(open(repo.root, stored))).toContain('no longer stored');
});

test('a question outside a repository gets an empty folder', async () => {
  const cwd = tempFolder();
  const workspace = await open(cwd, await freeze(cwd, 'question'));
  expect([readdirSync(workspace.folder), workspace.paths()]).toEqual([[], []]);
});

test.each([
  ['after', { a: 'one\n' }, 'M a\n?? .gitattributes\n?? b.js'],
  ['before', null, '?? .gitattributes\n?? a\n?? b.js'],
])('a snapshot is checked out unmasked, with no hook or filter, %s the first commit', async (_, start, status) => {
  const repo = createRepo(start).write({ a: 'two\n', 'b.js': `${TOKEN}\n`, '.gitattributes': '* filter=spy\n' });
  repo.git('config', 'filter.spy.smudge', 'echo filtered');
  const subject = await freeze(repo.root);
  const folder = join(tempFolder(), 'work');
  const checkout = await checkOutSnapshot(subject, await findFolders(repo.write({ a: 'three\n' }).root), folder);
  expect(filesIn(folder)).toMatchObject({ a: 'two\n', 'b.js': `${TOKEN}\n` });
  expect(repo.git('-C', folder, 'status', '--porcelain')).toBe(status);
  expect(checkout.gitDir).toBe(repo.git('-C', folder, 'rev-parse', '--absolute-git-dir'));
  await checkout.remove();
  expect([existsSync(folder), repo.git('worktree', 'list').split('\n').length]).toEqual([false, 1]);
});

test('a changed file in UTF-16 is masked whatever its name, and a real binary stays as it is', async () => {
  const wide = Buffer.from(`\uFEFFname: a\r\ntoken: ${TOKEN}\r\n`, 'utf16le');
  const repo = createRepo().write({ 'a.yml': wide, 'a.dat': wide, 'a.png': 'PNG\0\r\n' });
  const workspace = await open(repo.root);
  const masked = expect.stringContaining('token: [MASKED]');
  expect(filesIn(workspace.folder)).toMatchObject({ 'a.yml': masked, 'a.dat': masked, 'a.png': 'PNG\0\r\n' });
  await workspace.release();
});
