import { existsSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { findFolders } from '../../src/config/folders.ts';
import { diagnose } from '../../src/seats/doctor/diagnose.ts';
import { modelRoutes, ollamaRoutes, startChatServer } from '../support/chat-server.ts';
import { council, councilJson } from '../support/cli.ts';
import { createRepo, tempFolder } from '../support/repo.ts';

afterEach(() => vi.unstubAllEnvs());

async function examine(config, { live = false, trust = true } = {}) {
  const { root } = createRepo({ 'council.config.yaml': typeof config === 'string' ? config : JSON.stringify(config) });
  const { ok, seats, checks } = await diagnose({ folders: await findFolders(root), trust }, live);
  return { ok, ...Object.fromEntries([...seats, ...checks].map((health) => [health.name, health])) };
}

test('with no seat it exits 1 and says how to add each', async () => {
  const { exitCode, stdout } = await council(['doctor'], { cwd: tempFolder() });
  expect(exitCode).toBe(1);
  expect(stdout).toContain('npm install -g @openai/codex');
  expect(stdout).toContain('no seat is ready');
});

test('one working seat is enough, and only --live calls it', async () => {
  const ollama = await startChatServer([{ answer: '{"summary":"ready"}' }], ollamaRoutes([{ name: 'small' }]));
  onTestFinished(() => ollama.close());
  vi.stubEnv('OLLAMA_HOST', ollama.url);
  expect(await examine({})).toMatchObject({ ok: true, ollama: { version: '0.24.0' }, codex: { status: 'absent' } });
  expect((await examine({ members: ['ollama:large'] })).ollama.fix).toBe('ollama pull large');
  expect(ollama.chats).toEqual([]);

  const { exitCode, json } = await councilJson(['doctor', '--live'], { cwd: tempFolder() });
  expect(exitCode).toBe(0);
  expect(json.seats.find(({ name }) => name === 'ollama').live).toMatchObject({ ok: true, model: 'real' });
  expect(ollama.chats).toHaveLength(1);
});

test("an API's key and the model of each role are held against its list, with no call", async () => {
  const api = await startChatServer([{ answer: '{"summary":"ready"}' }], modelRoutes(['models/new', 'other']));
  const locked = await startChatServer([]);
  locked.server.removeAllListeners('request').on('request', (_, response) => response.writeHead(401).end('No.'));
  for (const server of [api, locked]) onTestFinished(() => server.close());
  vi.stubEnv('DEEPSEEK_API_KEY', 'dummy');
  const at = (base_url, model) => ({ type: 'openai', base_url, model });
  const seats = {
    listed: at(`${api.url}/v1`, 'new'),
    retired: at(`${api.url}/v1`, 'old'),
    twice: at(`${api.url}/v1`),
    listless: at(api.url, 'any'),
    locked: at(locked.url),
    deepseek: { base_url: `${api.url}/v1` },
  };
  expect(await examine({ members: ['twice:other', 'twice:gone'], seats })).toMatchObject({
    ok: false,
    listed: { status: 'ok' },
    retired: { status: 'problem', fix: expect.stringContaining('lists models/new, other.') },
    twice: { status: 'problem', detail: expect.stringContaining('does not list gone') },
    listless: { status: 'ok', detail: expect.stringContaining('only --live') },
    locked: { status: 'problem', logged_in: false },
    deepseek: { status: 'ok', detail: expect.stringContaining('with models/new') },
  });
  expect(api.chats).toEqual([]);
  expect((await examine({ seats: { alias: seats.retired } }, { live: true })).alias.status).toBe('ok');
});

test('a named seat that cannot sit needs fixing', async () => {
  const seats = { mine: { type: 'command', command: ['node', 'reviewer.mjs'] } };
  expect(await examine({ members: ['codex', 'deepseek', 'mine', 'codx'], seats })).toMatchObject({
    ok: false,
    codex: { status: 'problem', installed: false, fix: 'npm install -g @openai/codex' },
    deepseek: { status: 'problem', fix: 'Set DEEPSEEK_API_KEY to a valid key.' },
    mine: { status: 'problem', detail: 'reviewer.mjs was not found' },
    codx: { status: 'problem' },
  });
});

test('a CLI that is too old, or logged out, shows its version beside the tested one', async () => {
  const cli = (version) => ({
    type: 'codex',
    command: [
      'sh',
      '-c',
      `case $1 in --version) echo ${version};; *) echo "Not logged in" >&2; exit 1;; esac`,
      'codex',
    ],
  });
  const { codex, old } = await examine({ seats: { codex: cli('0.146.1'), old: cli('0.99.0') } });
  expect(codex).toMatchObject({ status: 'problem', version: '0.146.1', logged_in: false });
  expect(codex.tested_version).toMatch(/^\d/);
  expect(codex.fix).toContain('codex login');
  expect(old).toMatchObject({ status: 'problem', detail: 'too old: council needs 0.146.1 or later' });
  expect(old.fix).toContain('@openai/codex');
});

test("agy is started only when it is named, and then Google's terms are told", async () => {
  const bin = tempFolder();
  const agent = fileURLToPath(new URL('../support/scripted-agent.mjs', import.meta.url));
  const script = `#!/bin/sh\n: > ${bin}/started\n[ $1 = acp ] && exec node ${agent}\necho 1.5.4`;
  writeFileSync(join(bin, 'agy'), script, { mode: 0o755 });
  vi.stubEnv('PATH', `${bin}${delimiter}${process.env.PATH}`);
  expect((await examine({})).agy).toBeUndefined();
  expect(existsSync(join(bin, 'started'))).toBe(false);

  const terms = expect.stringContaining("Google's terms forbid");
  expect((await examine({ members: ['agy'] })).agy).toMatchObject({ status: 'warning', detail: terms });
  const { root: cwd } = createRepo().write({ 'a.ts': 'export const a = 1;\n' });
  const { json } = await councilJson(['--uncommitted', '--members', 'agy', '--dry-run'], { cwd });
  expect(json.notes).toContainEqual(terms);
});

test('--live reports a quota, and never starts an untrusted seat', async () => {
  const started = join(tempFolder(), 'started');
  const config = {
    members: ['mine'],
    seats: { mine: { type: 'command', command: ['sh', '-c', `: > ${started}; echo Quota exceeded`] } },
  };
  expect((await examine(config, { live: true, trust: false })).mine).toMatchObject({
    status: 'problem',
    fix: 'council trust',
  });
  expect(existsSync(started)).toBe(false);
  expect((await examine(config, { live: true })).mine).toMatchObject({
    detail: 'quota: Quota exceeded',
    live: { ok: false },
  });
});

test('a broken configuration, an unwritable state folder and a missing git are all reported at once', async () => {
  const cwd = tempFolder();
  writeFileSync(join(cwd, 'council.config.yaml'), 'quorum: many');
  vi.stubEnv('PATH', cwd);
  const folders = { ...(await findFolders(cwd)), stateFolder: join(cwd, 'council.config.yaml', 'state') };
  const { checks } = await diagnose({ folders }, false);
  expect(checks.filter(({ status }) => status === 'problem').map(({ name }) => name)).toEqual([
    'seats',
    'git',
    'configuration',
    'state',
  ]);
});
