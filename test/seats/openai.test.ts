import { connect } from 'node:net';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { createSeatRegistry } from '../../src/seats/registry.ts';
import { delta, event, modelRoutes, startChatServer } from '../support/chat-server.ts';
import { askSeat, CONTRACT_SCHEMA } from '../support/seat-contract.ts';

const ANSWER = '{"summary":"日本語"}';
const KEY = 'dummy-key-for-tests';

afterEach(() => vi.unstubAllEnvs());

async function sit(steps, name = 'mine', routes = {}, { query = '', ...settings } = {}) {
  const server = await startChatServer(steps, routes);
  onTestFinished(() => server.close());
  vi.stubEnv(`${name.toUpperCase()}_API_KEY`, `${KEY}\n`);
  const own = name === 'mine' ? { type: 'openai', model: 'small' } : {};
  return {
    ...server,
    seat: createSeatRegistry({
      seats: { [name]: { ...own, base_url: `${server.url}/v1/${query}`, ...settings } },
    }).seat(name),
  };
}

test('asks for the schema where servers read it, and for usage', async () => {
  const { seat, chats, paths } = await sit([{ answer: ANSWER }]);
  expect(await askSeat(seat, { model: 'large' })).toMatchObject({ text: ANSWER, model: 'real' });
  expect(paths.at(-1)).toBe('/v1/chat/completions');
  expect(chats[0].headers.authorization).toBeUndefined();
  expect(chats[0].body).toMatchObject({
    model: 'large',
    stream_options: { include_usage: true },
    response_format: { type: 'json_schema', json_schema: { strict: true, schema: CONTRACT_SCHEMA } },
  });
});

test('OpenRouter must keep the schema and the whole prompt, and reports its cost', async () => {
  const usage = { prompt_tokens: 9, completion_tokens: 4, prompt_tokens_details: { cached_tokens: 2 }, cost: 0.5 };
  const stream = `: OPENROUTER PROCESSING\n\n${delta(ANSWER, 'stop')}${event({ choices: [], usage })}`;
  const pieces = [...Buffer.from(stream.replaceAll('\n', '\r\n'))].map((byte) => Buffer.of(byte));
  const { seat, chats } = await sit([{ pieces }], 'openrouter');
  expect(await askSeat(seat)).toMatchObject({
    text: ANSWER,
    payer: 'OPENROUTER_API_KEY',
    usage: { input: 9, cached: 2, output: 4, cost: 0.5 },
  });
  expect(chats[0].headers.authorization).toBe(`Bearer ${KEY}`);
  expect(chats[0].body).toMatchObject({
    provider: { require_parameters: true },
    plugins: [{ id: 'context-compression', enabled: false }],
  });
  expect(seat.vendorOf('anthropic/claude-opus')).toBe('anthropic');
});

test('DeepSeek gets JSON mode and the word "json", and its thinking is no part of the answer', async () => {
  const usage = { prompt_tokens: 9, completion_tokens: 4, prompt_cache_hit_tokens: 7 };
  const pieces = [
    '\n\n: keep-alive\n\n',
    event({ choices: [{ delta: { content: null, reasoning_content: 'Hm.' } }] }),
    event({ choices: [{ delta: { content: ANSWER }, finish_reason: 'stop' }], usage }),
  ];
  const { seat, chats } = await sit([{ pieces }], 'deepseek');
  const result = await askSeat(seat);
  expect(result).toMatchObject({ text: ANSWER, usage: { cached: 7, cost: null } });
  expect(result.progress).toContainEqual({ type: 'thought', text: 'Hm.' });
  expect(chats[0].body.response_format).toEqual({ type: 'json_object' });
  expect(chats[0].body.messages[0].content).toContain('json');
});

test('a server that refuses the schema is asked in JSON mode from then on', async () => {
  const refusal = { status: 400, pieces: ['{"error":{"message":"This response_format type is unavailable now"}}'] };
  const { seat, chats } = await sit([refusal, { answer: ANSWER }]);
  for (const _ of [1, 2]) expect((await askSeat(seat)).text).toBe(ANSWER);
  expect(chats.map(({ body }) => body.response_format.type)).toEqual(['json_schema', 'json_object', 'json_object']);
});

const whole = (body, status = 200) => ({
  status,
  headers: { 'content-type': 'application/json' },
  pieces: [JSON.stringify(body)],
});
const after = (...pieces) => ({ pieces: [delta(ANSWER), ...pieces] });

const saying = (content, finish_reason = 'stop') => ({ choices: [{ message: { content }, finish_reason }] });
const THOUGHT = { type: 'thinking', thinking: [{ type: 'text', text: 'Hm.' }] };
const PARTS = [
  THOUGHT,
  { type: 'reasoning', text: 'Hm.' },
  { type: 'text', text: ANSWER.slice(0, 4) },
  ANSWER.slice(4),
];

test.each([
  ['a reply that is not streamed', whole(saying(ANSWER))],
  ['a whole reply that is called a stream', { pieces: ['\n', '{', JSON.stringify(saying(ANSWER, 'eos')).slice(1)] }],
  ['a stream that is called JSON', { ...whole({}), pieces: [delta(ANSWER, 'STOP')] }],
  ['content in parts', whole(saying(PARTS))],
  ['streamed parts', { pieces: [...PARTS.map((part) => delta([part])), delta([], 'stop')] }],
])('%s is read', async (_, step) => {
  expect((await askSeat((await sit([step])).seat)).text).toBe(ANSWER);
});

test('thinking that comes in parts is passed on', async () => {
  const { progress } = await askSeat((await sit([whole(saying(PARTS))])).seat);
  expect(progress).toContainEqual({ type: 'thought', text: 'Hm.Hm.' });
});

const extra = (field) => (body) => ({ detail: [{ loc: ['body', field], msg: 'Extra inputs', input: body }] });
const FIELDS = ['stream', 'stream_options', 'reasoning_effort', 'response_format'];

test.each([
  ['stream_options', () => ({ error: { message: 'unknown field "stream_options"' } }), 2],
  ['reasoning_effort', extra('reasoning_effort'), 3],
  ['reasoning_effort', () => ({ error: { message: 'Unsupported.', param: 'reasoning_effort' } }), 3],
  ['response_format', () => [{ error: { message: 'Request contains an invalid argument.' } }], 7],
])('a server that refuses %s is asked without that alone, from then on', async (field, complain, tries) => {
  const step = (body) => (field in body ? whole(complain(body), 400) : { answer: ANSWER });
  const { seat, chats } = await sit([step], 'mine', {}, { effort: 'max' });
  for (const _ of [1, 2]) expect((await askSeat(seat)).text).toBe(ANSWER);
  expect(FIELDS.filter((name) => !(name in chats.at(-1).body))).toEqual([field]);
  expect(chats).toHaveLength(tries + 1);
  expect(seat.notices.size).toBe(Number(field === 'reasoning_effort'));
});

test('a server that takes only the plainest request gets that, and one that takes none says why', async () => {
  const isPlain = (body) => FIELDS.every((field) => !(field in body)) && body.messages.length === 1;
  const step = (body) => (isPlain(body) && body.model === 'small' ? whole(saying(ANSWER)) : whole('Bad', 422));
  const { seat, chats } = await sit([step]);
  expect((await askSeat(seat)).text).toBe(ANSWER);
  expect(chats.at(-1).body.messages[0].content).toMatch(/schema.*Review this/s);
  expect((await askSeat(seat, { model: 'other' })).failure).toMatchObject({ kind: 'crashed', detail: 'HTTP 422: Bad' });
});

test('the query and the headers reach the server, and no error repeats their secrets', async () => {
  const complaint = `${'Denied. '.repeat(34)}${KEY}, token-of-the-gateway, key-in-the-query`;
  const query = '?api-version=2026-01-01&key=key-in-the-query';
  const headers_env = { 'api-key': 'MINE_API_KEY', authorization: 'GATEWAY' };
  const { seat, chats, paths } = await sit([whole({ error: complaint }, 401)], 'mine', {}, { query, headers_env });
  expect((await askSeat(seat)).failure).toMatchObject({ kind: 'logged_out', detail: 'GATEWAY is not set' });
  expect(paths).toEqual([]);
  vi.stubEnv('GATEWAY', 'Bearer token-of-the-gateway');
  expect((await askSeat(seat)).failure.detail).toMatch(/Denied. \[key], \[key], \[key]$/);
  expect(paths.at(-1)).toBe(`/v1/chat/completions${query}`);
  expect(chats[0].headers).toMatchObject({ 'api-key': KEY, authorization: 'Bearer token-of-the-gateway' });
});

test.each([
  ['deepseek', ['deepseek-flash', 'deepseek-v4-flash', 'deepseek-v4-pro'], 'deepseek-v4-pro'],
  ['moonshot', ['moonshot-v1-128k', 'kimi-k2-0905-preview', 'kimi-k3', 'kimi-k2.6', 'kimi-embed-9'], 'kimi-k3'],
])('%s gets the strongest model that it lists', async (name, ids, model) => {
  const { seat, chats } = await sit([{ answer: ANSWER }], name, modelRoutes(ids));
  await askSeat(seat);
  expect(chats[0].body.model).toBe(model);
});

test('a server that wants a model gets its only one, and otherwise the user is told of those that it has', async () => {
  const step = ({ model }) => (model === 'one' ? { answer: ANSWER } : whole({ error: 'model is required' }, 400));
  const ask = async (ids) => askSeat((await sit([step], 'mine', modelRoutes(ids), { model: undefined })).seat);
  expect((await ask(['one', 'an-embedder'])).text).toBe(ANSWER);
  expect((await ask(['one', 'two'])).failure.remedy).toContain('lists one, two.');
});

test.each([
  ['a stream that closes with no finish reason', after(delta('')), 'crashed', 'broke off'],
  ['[DONE] with no finish reason', after('data: [DONE]\n\n'), 'crashed', 'broke off'],
  ['an error in a data event', after(event({ error: { code: 402, message: 'Top up' } })), 'quota', 'Top up'],
  ['an error after the finish', after(delta('', 'stop'), event({ error: 'lost' })), 'crashed', 'lost'],
  ['an `error:` line', after('error: {"code":500,"message":"slot died"}\n\n'), 'crashed', 'slot died'],
  ['an error in a whole 200 body', whole({ error: { code: 429, message: 'Busy' } }), 'rate_limit', 'Busy'],
  ['a lack of resources', after(delta('', 'insufficient_system_resource')), 'crashed', 'insufficient_system'],
  ['an aborted reply', after(delta('', 'aborted')), 'crashed', 'aborted'],
  ['the output cap', after(delta('', 'length')), 'invalid_answer', 'cut off'],
  ['blank content', { pieces: [delta(' \n', 'stop')] }, 'invalid_answer', 'empty'],
  ['a broken line', after('data: {"choi\n\n', delta('', 'stop')), 'crashed', 'other than a chat reply'],
  ['a flood', { pieces: [delta('x'.repeat(5_000_000), 'stop')] }, 'invalid_answer', '4 million'],
  ['a 429 for lack of credit', whole({ error: { message: 'No.', code: 'insufficient_quota' } }, 429), 'quota', 'No.'],
  [
    "llama.cpp's full window",
    whole({ error: { message: 'No.', type: 'exceed_context_size_error' } }, 400),
    'too_long',
    'No.',
  ],
  ['a wrong address', { status: 404, pieces: ['<html>Not Found</html>'] }, 'crashed', 'no chat API'],
])('%s is no answer', async (_, step, kind, detail) => {
  const { seat, chats } = await sit([step]);
  expect((await askSeat(seat)).failure).toMatchObject({ kind, detail: expect.stringContaining(detail) });
  expect(chats).toHaveLength(1);
});

test('a refused key is not repeated, and a missing one costs no request', async () => {
  const { seat, chats } = await sit([whole({ error: { message: `Incorrect API key: ${KEY}` } }, 401)], 'moonshot');
  const remedy = 'Set MOONSHOT_API_KEY to a valid key.';
  expect((await askSeat(seat)).failure).toEqual({ kind: 'logged_out', detail: 'Incorrect API key: [key]', remedy });
  vi.stubEnv('MOONSHOT_API_KEY', '');
  expect((await askSeat(seat)).failure).toEqual({ kind: 'logged_out', detail: 'MOONSHOT_API_KEY is not set', remedy });
  expect(chats).toHaveLength(1);
});

test("a local llama.cpp's window is the seat's", async () => {
  const { seat } = await sit([], 'mine', { '/props': () => ({ default_generation_settings: { n_ctx: 8192 } }) });
  await seat.survey(null);
  expect(seat.contextTokens).toBe(8192);
});

test('a proxy carries the call, unless NO_PROXY names the host or the server is on this machine', async () => {
  const [api, proxy] = await Promise.all([startChatServer([{ answer: ANSWER }]), startChatServer([])]);
  for (const server of [api, proxy]) onTestFinished(() => server.close());
  const { port } = api.server.address();
  const tunnels = [];
  proxy.server.on('connect', (request, socket) => {
    tunnels.push(request.url);
    socket.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(connect(port, '127.0.0.1').on('error', () => {})).pipe(socket);
  });
  const ask = (base_url) => askSeat(createSeatRegistry({ seats: { mine: { type: 'openai', base_url } } }).seat('mine'));
  // Another spelling of the same mock, which does not count as this machine.
  const remote = `[::ffff:7f00:1]:${port}`;
  vi.stubEnv('HTTP_PROXY', proxy.url);
  expect((await ask(`http://${remote}`)).text).toBe(ANSWER);
  expect((await ask(api.url)).text).toBe(ANSWER);
  expect(new Set(tunnels.splice(0))).toEqual(new Set([remote]));
  vi.stubEnv('NO_PROXY', '*');
  await ask(`http://${remote}`);
  expect(tunnels).toEqual([]);
});
