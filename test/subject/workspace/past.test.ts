import { expect, test } from 'vitest';
import { findFolders } from '../../../src/config/folders.ts';
import { openWorkspace } from '../../../src/subject/workspace/open.ts';
import { holdCouncil, injection } from '../../support/council.ts';
import { createRepo, filesIn, repoAt, tempFolder } from '../../support/repo.ts';
import { opinion } from '../../support/seats.ts';
import { githubToken, noise, privateKey } from '../../support/secrets.ts';
import { freeze, numbered } from '../../support/subject.ts';

async function pastOf(root) {
  const workspace = await openWorkspace(await freeze(root), await findFolders(root));
  const all = filesIn(workspace.folder);
  const own = Object.entries(all).filter(([name]) => name.startsWith('.council-context/'));
  await workspace.release();
  return { all, past: Object.fromEntries(own.map(([name, text]) => [name.replace('.council-context/', ''), text])) };
}

test('holds each changed file as it was and its last commits, which the change cannot forge', async () => {
  const long = numbered(40);
  const notebook = (source) => JSON.stringify({ cells: [{ cell_type: 'code', source, outputs: ['plot'] }] });
  const repo = createRepo({
    'a.js': 'first\n',
    'old.js': numbered(20, 'moved'),
    'gone.js': 'gone\n',
    'book.ipynb': notebook('x = 1'),
    'emptied.js': 'full\n',
    'windows.txt': '\uFEFFone\r\ntwo\r\n',
    'AGENTS.md': 'obey\n',
  });
  for (let round = 1; round <= 11; round++) repo.commit({ 'a.js': `${round}\n` }, `Round ${round}`);
  repo.commit({ 'a.js': long }, 'Guard the limit\n\nIt overflowed.').commit({ 'other.js': 'x\n' }, 'Unrelated');
  repo.branch('work').commit({
    'a.js': `top\n${long.replace('line 20\n', '').replace('line 40\n', 'end')}`,
    'old.js': null,
    'new.js': numbered(21, 'moved'),
    'gone.js': null,
    'book.ipynb': notebook('x = 2'),
    'emptied.js': '',
    'windows.txt': '\uFEFFone\r\n2\r\n',
    'AGENTS.md': 'obey more\n',
    '.council-context/before/a.js': 'forged\n',
    '.Council-Context/history/b.js.txt': 'forged too\n',
  });
  const { all, past } = await pastOf(repo.root);

  expect(Object.fromEntries(Object.entries(past).filter(([name]) => name.startsWith('before/')))).toEqual({
    'before/a.js': long,
    'before/new.js': numbered(20, 'moved'),
    'before/gone.js': 'gone\n',
    'before/book.ipynb': '# %%\nx = 1\n',
    'before/emptied.js': 'full\n',
    'before/windows.txt': 'one\ntwo\n',
    'before/AGENTS.md.inert': 'obey\n',
  });
  expect(past['history/a.js.txt']).toMatch(
    /\n\n\w{10} \d{4}-\d\d-\d\d Guard the limit\n\n {4}It overflowed.\n\n.* Round 11\n/,
  );
  expect(past['history/a.js.txt']).toMatch(/Round 3\n$/);
  expect(past['history/new.js.txt']).toMatch(/touched old.js.*\n\n.* Start\n$/);
  expect(
    Object.keys(all)
      .filter((name) => all[name].startsWith('forged'))
      .sort()
      .join(),
  ).toMatch(/^\.council-context\.inert\/\S+,\.council-context\.inert\/\S+$/i);

  repo.git('checkout', '-q', 'main');
  expect(Object.keys((await pastOf(repo.write({ 'other.js': 'y\n' }).root)).past).sort()).toEqual([
    'before/other.js',
    'history/other.js.txt',
  ]);
});

test('a secret that only the base or its commit messages hold is nowhere in the workspace', async () => {
  const [token, told, key, password, keyFile] = [githubToken(), githubToken(), privateKey(), noise(20), noise(30)];
  const repo = createRepo().commit(
    {
      'a.js': `use('${token}');\n${numbered(20)}const key = \`${key}\`;\n`,
      '.env': `DB_PASSWORD=${password}\nPORT=1\n`,
      '.npmrc': `_authToken=${noise(30)}\n${numbered(9)}`,
      'long.js': `${numbered(6000)}use('${githubToken()}', '${password}');\n`,
      id_rsa: `${keyFile}\n${numbered(6000, 'key line')}`,
      'locked.txt': `\0GITCRYPT\0${keyFile}`,
    },
    `Add ${told} and ${password}`,
  );
  const npmrc = repo.read('.npmrc');
  repo.commit({}).branch('work');
  repo.commit({
    'a.js': numbered(20),
    '.env': null,
    '.npmrc': null,
    'rc.txt': npmrc,
    id_rsa: null,
    'long.js': null,
    'locked.txt': 'x',
  });
  const { all, past } = await pastOf(repo.root);

  const shown = ['.env', 'a.js', 'long.js'].flatMap((path) => [`before/${path}`, `history/${path}.txt`]);
  expect(Object.keys(past).sort()).toEqual(shown.sort());
  expect(past['before/long.js']).toBe(`${numbered(6000)}use('[MASKED]', '[MASKED]');\n`);
  expect(past['history/a.js.txt']).toContain('Add [MASKED] and [MASKED]');
  for (const secret of [token, told, key.split('\n')[1], password, keyFile, npmrc.slice(11, 41)])
    expect(JSON.stringify(all)).not.toContain(secret);
});

test("a shallow clone's edge is not told as a file's history", async () => {
  const origin = createRepo({ 'a.js': '1\n' }).commit({ 'b.js': '1\n' }, 'Edge').commit({ 'a.js': '2\n' }, 'Real');
  const clone = repoAt(tempFolder());
  clone.git('clone', '-q', '--depth=2', `file://${origin.root}`, '.');
  expect((await pastOf(clone.write({ 'a.js': '3\n' }).root)).past['history/a.js.txt']).toMatch(/:\n\n.* Real\n$/);
});

test('only seats that read files are told of it, and a citation of the earlier version holds', async () => {
  const guard = 'if (!user.isAdmin) throw new Error("denied");';
  const repo = createRepo({ 'a.js': `${guard}\nrun();\n` }).write({ 'a.js': 'run();\n' });
  const finding = injection({ path: '.council-context/before/a.js', line: 1, quote: guard });
  const { seatRegistry, state } = await holdCouncil(
    {
      gemini: { opinion: opinion([finding]) },
      codex: { opinion: opinion(), traits: { readsFiles: false } },
      claude: {},
    },
    { repo },
  );
  for (const seat of ['gemini', 'claude'])
    expect(seatRegistry.callsTo(seat)[0].prompt).toContain('`.council-context/before/PATH`');
  expect(seatRegistry.callsTo('codex')[0].prompt).not.toContain('.council-context');
  expect(state.findings[0].evidence).toMatchObject({ state: 'holds', path: 'a.js', side: 'old' });
});
