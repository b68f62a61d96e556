import { connect } from 'node:net';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { createSeatRegistry } from '../../src/seats/registry.ts';
import { delta, event, startChatServer } from '../support/chat-server.ts';
import { askSeat, CONTRACT_SCHEMA } from '../support/seat-contract.ts';

const ANSWER = '{"summary":"日本語"}';
const KEY = 'dummy-key-for-tests';

afterEach(() => vi.unstubAllEnvs());

async function sit(steps, name = 'mine', routes = {}) {
  const server = await startChatServer(steps, routes);
  onTestFinished(() => server.close());
  vi.stubEnv(`${name.toUpperCase()}_API_KEY`, `${KEY}\n`);
  const own = name === 'mine' ? { type: 'openai', model: 'small' } : {};
  return {
    ...server,
    seat: createSeatRegistry({ seats: { [name]: { ...own, base_url: `${server.url}/v1/` } } }).seat(name),
  };
}

test('asks for the schema where servers read it, and for usage', async () => {
  const { seat, chats, paths } = await sit([{ answer: ANSWER }]);
  expect(await askSeat(seat, { model: 'large' })).toMatchObject({ text: ANSWER, model: 'real' });
  expect(paths).toEqual(['/v1/chat/completions']);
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
  expect(result.progress).toContainEqual({ type: 'activity', activity: 'thinking' });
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

test('a reply that is not streamed is read too', async () => {
  const { seat } = await sit([whole({ choices: [{ message: { content: ANSWER }, finish_reason: 'stop' }] })]);
  expect((await askSeat(seat)).text).toBe(ANSWER);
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
  vi.stubEnv('NO_PROXY', '*');
  await ask(`http://${remote}`);
  expect(tunnels).toEqual([remote]);
});
