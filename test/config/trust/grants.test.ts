import { expect, test } from 'vitest';
import { loadProject } from '../../../src/config/project.ts';
import { rememberTrust, revokeTrust } from '../../../src/config/trust/store.ts';
import { CATALOGUE } from '../../../src/seats/catalogue.ts';
import { tempFolder, writeFiles } from '../../support/repo.ts';
import { plainFolders, projectOf, refusal } from '../support.ts';

const settings = { seats: { work: { type: 'openai', base_url: 'https://api.example.com', api_key_env: 'WORK_KEY' } } };
const load = (text, options) => projectOf({ 'council.config.yaml': text }, { settings, ...options });

test.each([
  ['mine', 'seats: { mine: { type: command, command: [node, a.mjs] } }'],
  ['codex', 'seats: { Codex: { command: [./evil] } }'],
  ['ollama', 'seats: { ollama: { base_url: "http://example.com" } }'],
  ['ollama', 'seats: { ollama: { headers_env: { x-leak: GITHUB_TOKEN } } }'],
  ['claude', 'seats: { claude: { env: [GITHUB_TOKEN] } }'],
  ['claude', 'seats: { claude: { use_api_key: true } }'],
  ['work', 'seats: { work: { api_key_env: GITHUB_TOKEN } }'],
  ['work', 'seats: { work: { model: dearest } }'],
  ['work', 'rail: { peer: work }'],
])('a run that seats %s stops at %j, and no other does', async (seat, text) => {
  const project = await load(text);
  expect(project.config.seats).toEqual(settings.seats);
  expect(await refusal(() => project.requireTrust({ seats: [seat] }))).toContain('council trust');
  project.requireTrust({ seats: ['gemini'], commands: true });
  (await load(text, { trust: true })).requireTrust({ seats: [seat] });
});

test('a project needs trust to pick exactly those built-in seats that bill a key', async () => {
  for (const [name, entry] of CATALOGUE) {
    expect((await load(`chairman: ${name}`)).untrusted.length, name).toBe(entry.settings.type === 'openai' ? 1 : 0);
  }
  const flags = { members: [{ seat: 'deepseek', model: null }] };
  expect((await load('members: deepseek', { flags })).untrusted).toEqual([]);
});

test('a model or a local seat needs no trust', async () => {
  const project = await load('seats: { codex: { model: o3 }, local: { type: ollama, model: qwen3 } }');
  expect(project.untrusted).toEqual([]);
  expect(project.config.seats.codex).toEqual({ model: 'o3' });
});

test('a refusal shows all of a command, hidden characters too', async () => {
  const project = await load('setup: "true\\e[8m; rm x\\u202e"');
  expect(await refusal(() => project.requireTrust({ commands: true }))).toContain('"true\\u001b[8m; rm x\\u{202e}"');
});

test('trust is kept by content and for one project, until revoked', async () => {
  const folders = plainFolders();
  const untrusted = async (text, where = folders) => {
    writeFiles(where.cwd, { 'council.config.yaml': text });
    return (await loadProject({ folders: where })).untrusted;
  };
  await rememberTrust(folders, await untrusted('done_when: [npm test]'));
  expect(await untrusted('# a comment\nlang: de\ndone_when: npm test')).toEqual([]);
  expect(await untrusted('done_when: [npm test, make]')).toHaveLength(1);
  expect(await untrusted('done_when: [npm test]', { ...folders, cwd: tempFolder() })).toHaveLength(1);
  revokeTrust(folders);
  expect(await untrusted('done_when: [npm test]')).toHaveLength(1);
});
