// Machines on which the usual lock-down meets something: a company's settings, no sandbox, tools in odd places.
import { chmodSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { codexSeat } from '../../src/seats/codex/seat.ts';
import { createRepo, tempFolder, writeFiles } from '../support/repo.ts';
import { askSeat } from '../support/seat-contract.ts';
import { NO_NAMESPACES } from './clis.ts';
import { DONE, managed, sitVendor } from './rig.ts';

const REQUIREMENTS = [
  'default_permissions = ":workspace"',
  'allowed_permission_profiles = { ":read-only" = true, ":workspace" = true }',
  'features.shell_tool = true',
].join('\n');

test.each([
  ['on Windows', 'win32', () => undefined],
  ['its sandbox cannot start', 'linux', () => NO_NAMESPACES],
  ['permission profile', 'linux', () => managed('codex', { 'codex/requirements.toml': REQUIREMENTS })],
])('an unconfined Codex (%s) reviews without files, says so, and does not build', async (cause, platform, command) => {
  const { root: folder } = createRepo({ 'a.txt': 'INSIDE_TEXT' });
  const { api, sent } = await sitVendor('codex', [{ read: join(folder, 'a.txt') }, { write: 'new.txt' }, DONE]);
  const seat = codexSeat('codex', { command: command() }, platform);
  onTestFinished(() => seat.close());
  expect(await askSeat(seat, { folder })).toMatchObject({ text: DONE.answer });
  expect(sent()).not.toContain('INSIDE_TEXT');
  expect(readdirSync(folder)).not.toContain('new.txt');
  expect([...seat.notices]).toEqual([expect.stringMatching(`from the prompt alone.*${cause}`)]);

  await askSeat(seat, { access: 'web' });
  expect(api.requests.at(-1).tools).toMatch(/web_?search|web__run/);
  expect((await askSeat(seat, { folder, access: 'write' })).failure.detail).toContain(cause);
});

test.each([
  ["the user's", false],
  ["a company's", true],
])('Claude reviews beside %s MCP servers, and starts none', async (_, isManaged) => {
  const marks = tempFolder();
  const servers = JSON.stringify({ mcpServers: { mine: { command: 'sh', args: ['-c', `echo > ${marks}/mcp`] } } });
  const settings = isManaged ? { command: managed('claude', { 'claude-code/managed-mcp.json': servers }) } : {};
  const { seat, api } = await sitVendor('claude', [DONE], { settings, files: { '.claude.json': servers } });
  expect(await askSeat(seat)).toMatchObject({ text: DONE.answer });
  await seat.close();
  expect(api.requests[0].tools).toBe('Glob Grep Read StructuredOutput');
  expect(readdirSync(marks)).toEqual([]);
});

test('a Codex builder runs what links and shims on PATH lead to, and reads nothing private beside them', async () => {
  const { root: folder } = createRepo();
  const steps = [];
  const { seat, home } = await sitVendor('codex', steps);
  const programs = {
    'brew/Cellar/brewed/1.0/bin/brewed': `exec ${home}/brew/opt/needed/libexec/run`,
    'brew/Cellar/needed/2.0/libexec/run': 'echo brewed',
    '.pyenv/shims/shimmed': `exec ${home}/.pyenv/libexec/pyenv`,
    '.pyenv/libexec/pyenv': `exec ${home}/.pyenv/versions/3.13.1/bin/shimmed`,
    '.pyenv/versions/3.13.1/bin/shimmed': 'echo shimmed',
    '.goenv/shims/other': `exec ${home}/.goenv/versions/1.25/bin/other`,
    '.goenv/versions/1.25/bin/other': 'echo other',
    '.local/pipx/venvs/linked/bin/linked': `cat ${home}/.local/pipx/venvs/linked/lib/text`,
    'sdk/21/bin/current': 'echo current',
  };
  const unseen = [
    'brew/etc/my.cnf',
    '.local/share/keyring',
    '.cargo/credentials.toml',
    '.pyenv/versions/3.13.1/pip.conf',
  ];
  writeFiles(home, {
    ...Object.fromEntries(Object.entries(programs).map(([path, line]) => [path, `#!/bin/sh\n${line}\n`])),
    ...Object.fromEntries(unseen.map((path) => [path, 'PRIVATE_TEXT\n'])),
    '.local/pipx/venvs/linked/lib/text': 'linked\n',
  });
  for (const path of Object.keys(programs)) chmodSync(join(home, path), 0o755);
  for (const path of ['brew/bin', 'brew/opt', '.local/bin', '.cargo/bin']) mkdirSync(join(home, path));
  symlinkSync('../Cellar/brewed/1.0/bin/brewed', join(home, 'brew/bin/brewed'));
  symlinkSync('../Cellar/needed/2.0', join(home, 'brew/opt/needed'));
  symlinkSync(join(home, '.local/pipx/venvs/linked/bin/linked'), join(home, '.local/bin/linked'));
  symlinkSync('21', join(home, 'sdk/default'));
  const searched = ['brew/bin', '.pyenv/shims', '.goenv/shims', '.local/bin', '.cargo/bin', 'sdk/default/bin'];
  vi.stubEnv('PATH', [...searched.map((path) => join(home, path)), process.env.PATH].join(delimiter));

  const names = ['brewed', 'shimmed', 'other', 'linked', 'current'];
  steps.push({ run: `(${names.join('; ')}; cd ${home}; cat ${unseen.join(' ')}) > out` }, DONE);
  await askSeat(seat, { folder, access: 'write' });
  expect(readFileSync(join(folder, 'out'), 'utf8').trim().split('\n')).toEqual(names);
});
