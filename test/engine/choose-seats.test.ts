import { expect, onTestFinished, test, vi } from 'vitest';
import { spellSeatRef } from '../../src/config/config.ts';
import { findFolders } from '../../src/config/folders.ts';
import { parseSeatRef } from '../../src/config/values.ts';
import { chooseSeats } from '../../src/engine/choose-seats.ts';
import { openContext } from '../../src/engine/context.ts';
import { independenceAmong } from '../../src/engine/queries.ts';
import { createSeatRegistry } from '../../src/seats/registry.ts';
import { tempFolder, writeFiles } from '../support/repo.ts';

const program = (more = {}) => ({ type: 'command', command: [process.execPath], ...more });
const cli = (type) => ({ type, command: [process.execPath] });
const API = { type: 'openai', base_url: 'https://models.invalid/v1' };
const REVIEWERS = ['codex', 'claude'];

test.each([
  ['another seat than the author', { bob: program(), alice: program() }, { author: 'bob' }, 'alice'],
  [
    'another seat of its vendor',
    { bob: cli('claude'), alice: program({ vendor: 'anthropic' }) },
    { author: 'bob' },
    'alice',
  ],
  ['the author only when it is alone', { bob: program() }, { author: 'bob' }, 'bob'],
  [
    'a known vendor before an unknown one',
    { a: program(), b: cli('codex'), bob: cli('claude') },
    { author: 'bob' },
    'b',
  ],
  [
    'another model behind unknown vendors',
    { a: program({ model: 'x' }), b: program({ model: 'y' }), bob: program({ model: 'x' }) },
    { author: 'bob' },
    'b:y',
  ],
  [
    'the usual seat',
    { a: cli('gemini'), codex: cli('codex'), bob: program() },
    { author: 'bob', prefers: REVIEWERS },
    'codex',
  ],
  [
    "no usual seat of the author's vendor",
    { codex: cli('codex'), bob: cli('codex'), a: cli('gemini') },
    { author: 'bob', prefers: REVIEWERS },
    'a',
  ],
  ['a seat that can write', { api: API, bob: program() }, { writes: true }, 'bob'],
  ['nobody where none can write', { api: API }, { writes: true }, null],
])('a role gets %s', async (_what, seats, { author, ...needs }, expected) => {
  const [choice] = await chooseSeats(
    [{ ...needs, independentOf: author && parseSeatRef(author) }],
    createSeatRegistry({ seats }),
  );
  expect(choice && spellSeatRef(choice)).toBe(expected);
});

test('a defined seat sits unnamed only if it is there and trusted, and one with a role comes last', async () => {
  vi.stubEnv('DEEPSEEK_API_KEY', 'dummy');
  onTestFinished(() => vi.unstubAllEnvs());
  const folder = tempFolder();
  const own = {
    chair: program(),
    mine: program(),
    changed: program(),
    noProgram: program({ command: ['no-such-program'] }),
    noScript: program({ command: [process.execPath, 'gone.mjs'] }),
    noKey: { ...API, api_key_env: 'NO_SUCH_KEY' },
    notRunning: { type: 'ollama' },
    deepseek: { model: 'adjusted' },
  };
  writeFiles(folder, {
    'settings/config.json': JSON.stringify({ chairman: 'chair', seats: own }),
    'council.config.yaml': JSON.stringify({ seats: { theirs: program(), changed: { env: ['TOKEN'] } } }),
  });
  const folders = { ...(await findFolders(folder)), settingsFolder: `${folder}/settings` };
  const detect = async (trust) => (await openContext({ folders, trust })).seatRegistry.detect();
  expect(await detect(false)).toEqual(['mine', 'chair']);
  expect(await detect(true)).toEqual(['mine', 'changed', 'theirs', 'chair']);
});

test.each([
  ['a/unknown b/unknown', 'unknown'],
  ['a/anthropic b/unknown', 'unknown'],
  ['a/unknown/x b/unknown/y', 'unknown'],
  ['a/unknown/x b/anthropic/x', 'same_model'],
  ['a/unknown a/unknown', 'same_model'],
  ['a/anthropic b/unknown c/openai', 'cross_vendor'],
])('the independence of %s is %s', (seats, expected) => {
  const parts = seats.split(' ').map((one) => one.split('/'));
  expect(independenceAmong(parts.map(([seat, vendor, model = null]) => ({ seat, vendor, model })))).toBe(expected);
});
