import { expect, onTestFinished, test } from 'vitest';
import { ollamaUrl } from '../../src/seats/ollama/server.ts';
import { createSeatRegistry } from '../../src/seats/registry.ts';
import { line, ollamaRoutes, startChatServer } from '../support/chat-server.ts';
import { askSeat, CONTRACT_SCHEMA } from '../support/seat-contract.ts';

const ANSWER = '{"summary":"fine"}';

async function sit(models, step = { answer: ANSWER }, settings = {}) {
  const server = await startChatServer([step], ollamaRoutes(models));
  onTestFinished(() => server.close());
  const seatRegistry = createSeatRegistry({ seats: { ollama: { base_url: server.url, ...settings } } });
  return { ...server, seatRegistry, seat: seatRegistry.seat('ollama') };
}

test('uses the native API with truncation off', async () => {
  const { seat, chats } = await sit([{ name: 'small' }]);
  expect(await askSeat(seat)).toMatchObject({ text: ANSWER, model: 'real', usage: { input: 12, output: 5 } });
  expect(chats[0].body).toMatchObject({ model: 'small', truncate: false, shift: false, format: CONTRACT_SCHEMA });
});

test.each([
  [262_144, 100, {}, 32_768],
  [262_144, 150_000, {}, 65_536],
  [8192, 150_000, {}, 8192],
  [262_144, 100, { context_tokens: 100_000 }, 100_000],
])(
  'a model that takes %i tokens, with a prompt of %i bytes and %o, gets %i',
  async (window, bytes, settings, num_ctx) => {
    const { seat, chats } = await sit([{ name: 'small', window }], undefined, settings);
    await askSeat(seat, { prompt: 'x'.repeat(bytes) });
    expect(chats[0].body.options).toEqual({ num_ctx });
  },
);

test.each([
  ['"small" does not support thinking', undefined],
  ['think value "low" is not supported for this model', true],
])('after the refusal %s, `think` is %s', async (error, think) => {
  const step = (body) =>
    body.think === think ? { answer: ANSWER } : { status: 400, pieces: [JSON.stringify({ error })] };
  const { seat, chats } = await sit([{ name: 'small' }], step, { effort: 'minimal' });
  expect((await askSeat(seat)).text).toBe(ANSWER);
  expect(chats[0].body.think).toBe('low');
});

test('the largest local chat model sits, and the other distinct ones can sit beside it', async () => {
  const { seatRegistry, seat } = await sit([
    { name: 'small:3b', size: 3, window: 8192 },
    { name: 'nomic-embed-text', size: 90 },
    { name: 'bge-m3', size: 80, details: { family: 'bert' } },
    { name: 'huge:480b-cloud', size: 70 },
    { name: 'large:30b', size: 30, digest: 'same' },
    { name: 'alias', size: 30, digest: 'same' },
  ]);
  expect(await seatRegistry.detect()).toEqual(['ollama']);
  expect(seat).toMatchObject({ model: 'large:30b', models: ['large:30b', 'small:3b'], contextTokens: 32_768 });
  await seat.survey('small:3b');
  expect(seat.contextTokens).toBe(8192);
});

test('an Ollama with no chat model is not detected, and says what to pull when it is named', async () => {
  const { seatRegistry, seat } = await sit([{ name: 'nomic-embed-text' }]);
  expect(await seatRegistry.detect()).toEqual([]);
  expect((await askSeat(seat)).failure.remedy).toContain('ollama pull');
});

test.each([
  ['a model process that dies', [line(ANSWER), line('')], 'crashed'],
  ['an error after 200', [line(ANSWER), '{"error":"runner stopped"}\n'], 'crashed'],
  ['a broken line', [line(ANSWER), '{"mess\n', line('', { done: true })], 'crashed'],
  ['the output cap', [line(ANSWER, { done: true, done_reason: 'length' })], 'invalid_answer'],
  ['thinking alone', [line('', { message: { thinking: 'Hm.' }, done: true })], 'invalid_answer'],
])('%s is no answer', async (_, pieces, kind) => {
  expect((await askSeat((await sit([{ name: 'small' }], { pieces })).seat)).failure?.kind).toBe(kind);
});

test.each([
  ['', 'http://127.0.0.1:11434'],
  ['0.0.0.0', 'http://127.0.0.1:11434'],
  [':8080', 'http://127.0.0.1:8080'],
  ['[::1]:9', 'http://[::1]:9'],
  ['https://box/v1/?team=a', 'https://box?team=a'],
  ['box', 'http://box:11434'],
  ['https://box/ollama/', 'https://box/ollama'],
  ['http://localhost:11434/v1', 'http://localhost:11434'],
])('the address "%s" is %s', (base_url, url) => {
  expect(ollamaUrl({ base_url })).toBe(url);
});
