import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readPatch } from '../../src/builders/changes.ts';
import { applyWork, mergeWork } from '../../src/builders/deliver.ts';
import { withSecretsMasked } from '../../src/builders/masks/turn.ts';
import { createRepo } from '../support/repo.ts';
import { githubToken, noise, privateKey } from '../support/secrets.ts';
import { startBuilder } from './support.ts';

const LABEL = /\[MASKED-\w{8}\]/;
const objectsOf = (repo) => repo.git('cat-file', '--batch-all-objects', '--batch');

async function start(repo, options) {
  const builder = await startBuilder(repo, options);
  const { worktree, context } = builder;
  const read = (path) => readFileSync(join(worktree.folder, path), 'utf8');
  return { ...builder, read, turn: (work) => withSecretsMasked(worktree, context.folders, async () => work()) };
}

test('committed secrets are labels during a turn, and values again in checks and commits', async () => {
  const [token, other, password] = [githubToken(), githubToken(), noise(16)];
  const files = {
    'a.js': `// é\r\nuse('${token}', '${other}');\r\n`,
    'key.js': `key(\`${privateKey()}\`);\n`,
    '.env': `DB_PASSWORD=${password}\r\n`,
    'store.p12': 'binary\0key',
    'wide.txt': Buffer.from(token, 'utf16le'),
    'test/tls.key': privateKey(),
    'test/live.js': `use('${other}');\n`,
  };
  const repo = createRepo(files);
  const { worktree, context, read, write, git, turn, commit } = await start(repo, { branch: 'impl' });
  await turn(() => {
    expect(Object.keys(files).filter((path) => !LABEL.test(read(path)))).toEqual(['test/tls.key']);
    expect(git('diff', 'HEAD')).toBe('');
    write({ 'a.js': read('a.js').replace('use(', '  await use('), 'key.js': null, 'lib/key.js': read('key.js') });
  });
  const edited = files['a.js'].replace('use(', '  await use(');
  expect(['a.js', '.env'].map(read)).toEqual([edited, files['.env']]);
  expect(git('diff', '--name-only')).toBe('a.js\nkey.js');

  await mergeWork(worktree, await commit({}), 'Merge', context);
  expect(['a.js', 'lib/key.js'].map(repo.read)).toEqual([edited, files['key.js']]);
  expect(repo.git('diff', '--name-only', 'HEAD~')).toBe('a.js\nlib/key.js');
});

test('a credential file stays masked under another name, and in the patch that is shown', async () => {
  const [first, second, key] = [noise(16), noise(16), privateKey()];
  const repo = createRepo({ 'a.env': `HOOK=${first}\n`, 'b.env': `SALT=${second}\n`, 'tls.key': key });
  repo.git('mv', 'a.env', 'a.txt');
  const { worktree, read, write, turn, commit } = await start(repo);
  await turn(() => write({ 'a.txt': `${read('a.txt')}more\n`, 'b.env': null, 'tls.key': 'another' }));
  write({ 'b.txt': repo.read('b.env') });
  await turn(() => expect(['a.txt', 'b.txt'].map(read).join('')).toMatch(/^(\[MASKED-\w{8}\]){2}$/));
  const patch = String(await readPatch(worktree, worktree.start, await commit({})));
  expect([first, second, key.split('\n')[2]].filter((value) => patch.includes(value))).toEqual([]);
  expect(patch).toMatch(/\+\+\+ b\/tls.key[^]*\+\[MASKED\] \(changed\)/);
});

test('the labels of a turn that never ended reach no checkout, even when committed by hand', async () => {
  const text = `use('${githubToken()}');\n`;
  const repo = createRepo({ 'a.js': text });
  const { worktree, context, read, write, git, turn } = await start(repo, { branch: 'impl' });
  await new Promise((resolve) => void turn(() => new Promise(() => resolve(null))));
  write({ 'a.js': `${read('a.js')}more();\n` });
  git('update-index', '--no-assume-unchanged', 'a.js');
  git('commit', '-qam', 'By hand');
  await mergeWork(worktree, git('rev-parse', 'HEAD'), 'Merge', context);
  expect(repo.read('a.js')).toBe(`${text}more();\n`);
});

test('uncommitted secrets enter no object of the repository, and come back when the work is applied', async () => {
  const [old, token, password, rotated, setUp] = [githubToken(), githubToken(), noise(16), noise(16), githubToken()];
  const repo = createRepo({ 'a.js': `old('${old}');\n`, '.env': 'DB_PASSWORD=\n\n\nPORT=1\n' });
  repo.write({ 'a.js': `old('${old}');\nuse('${token}');\n`, '.env': `DB_PASSWORD=${password}\n\n\nPORT=1\n` });
  const setup = `echo //registry.example.com/:_authToken=${setUp} > .npmrc`;
  const { worktree, context, read, commit, git } = await start(repo, { setup });
  expect(git('show', 'HEAD:a.js')).toContain(old);
  const head = await commit({ 'a.js': read('a.js').replace('use(', 'await use('), '.env': `${read('.env')}NEW=1\n` });
  repo.write({ '.env': repo.read('.env').replace(password, rotated) });

  expect(await applyWork(worktree, head, context)).toEqual(['.env', 'a.js']);
  expect(repo.read('a.js')).toBe(`old('${old}');\nawait use('${token}');\n`);
  expect(repo.read('.env')).toBe(`DB_PASSWORD=${rotated}\n\n\nPORT=1\nNEW=1\n`);
  expect([token, password, rotated, setUp].filter((value) => objectsOf(repo).includes(value))).toEqual([]);
});

test("work that would damage the user's secrets is not delivered", async () => {
  const mine = {
    'a.js': `use('${githubToken()}');\n`,
    'app.env': `DB_PASSWORD=${noise(16)}\n`,
    '.env': `DB_PASSWORD=${noise(16)}\n`,
  };
  const repo = createRepo({ 'a.js': '', 'app.env': '' }).write(mine);
  const { worktree, context, read, commit } = await start(repo);
  const found = { 'a.js': read('a.js'), 'app.env': read('app.env') };
  for (const [files, refusal] of [
    [{ 'a.js': "use('[MASKED]');\n" }, 'in place of a secret, or lose one, in a.js.'],
    [{ 'a.js': "use('[MASKED-00000000]');\n" }, 'in place of a secret, or lose one, in a.js.'],
    [{ 'app.env': null }, 'or lose one, in app.env.'],
    [{ '.env': 'PORT=1\n' }, 'conflict with yours in .env.'],
  ]) {
    await expect(applyWork(worktree, await commit({ ...found, ...files }), context)).rejects.toThrow(refusal);
  }
  const copied = await commit({ '.env': null, 'b.js': found['a.js'] });
  await expect(mergeWork(worktree, copied, 'Merge', context)).rejects.toThrow('or lose one, in b.js.');
  expect(Object.keys(mine).map(repo.read)).toEqual(Object.values(mine));
  expect(Object.values(mine).filter((text) => objectsOf(repo).includes(text.trim()))).toEqual([]);
});

test('what a filter keeps out of git survives the work being applied, and stops a merge', async () => {
  const repo = createRepo({ '.gitattributes': '*.nb filter=strip\n' });
  repo.git('config', 'filter.strip.clean', 'sed /^output/d');
  repo.commit({ 'a.nb': 'one\n2\n3\noutput: private\n' });
  const { worktree, context, commit } = await start(repo, { branch: 'impl' });
  const head = await commit({ 'a.nb': 'built\n2\n3\n' });
  await expect(mergeWork(worktree, head, 'Merge', context)).rejects.toThrow('keeps out of git in a.nb.');
  await applyWork(worktree, head, context);
  expect(repo.read('a.nb')).toBe('built\n2\n3\noutput: private\n');
  expect(objectsOf(repo)).not.toContain('private');
});
