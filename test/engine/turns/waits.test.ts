import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { findFolders } from '../../../src/config/folders.ts';
import { askWithin } from '../../../src/engine/turns/deadline.ts';
import { Retries } from '../../../src/engine/turns/retries.ts';
import { printProgress } from '../../../src/report/progress.ts';
import { createSeatRegistry } from '../../../src/seats/registry.ts';
import { openCouncils } from '../../../src/workflows/council/councils.ts';
import { ollamaRoutes, startChatServer } from '../../support/chat-server.ts';
import { changedRepo } from '../../support/council.ts';
import { askSeat } from '../../support/seat-contract.ts';
import { opinion } from '../../support/seats.ts';

const ANSWER = { answer: JSON.stringify(opinion()) };
const refusal = (status, message, headers) => ({ status, headers, pieces: [JSON.stringify({ error: { message } })] });

afterEach(() => vi.useRealTimers());

async function serve(steps, routes) {
  const server = await startChatServer(steps, routes);
  onTestFinished(() => server.close());
  return server;
}

/** A step that the server works on until the test has it answer. */
function heldStep() {
  let resolve;
  const held = new Promise((settle) => {
    resolve = settle;
  });
  return { step: () => held, answer: () => resolve(ANSWER) };
}

/** A council of the seats `a` and `b`, with its plain progress. */
async function convene(seats, stream = {}) {
  const flags = {
    seats,
    members: ['a', 'b'].map((seat) => ({ seat, model: null })),
    chairman: { seat: 'a', model: null },
  };
  const councils = await openCouncils({ folders: await findFolders(changedRepo().root), flags, ci: true });
  onTestFinished(() => councils.close());
  const session = await councils.convene('Review this change.', null);
  const printed = [];
  onTestFinished(printProgress(session.run, { ...stream, write: (text) => printed.push(text) }));
  return { session, printed, waits: () => session.run.state.turns.flatMap(({ wait }) => wait ?? []) };
}

test.each([
  ['Ollama', 'ollama', ollamaRoutes([{ name: 'm' }]), {}],
  ["Ollama's OpenAI API", 'openai', ollamaRoutes([{ name: 'm' }]), {}],
  ['llama.cpp with one slot', 'openai', { '/props': () => ({ total_slots: 1 }) }, {}],
  ['a server with `parallel: 1`', 'openai', {}, { parallel: 1 }],
])('%s is given one request at a time, across seats', async (_, type, routes, settings) => {
  const first = heldStep();
  const server = await serve([first.step, ANSWER], routes);
  const seat = { type, base_url: server.url, model: 'm', ...settings };
  const { session, printed, waits } = await convene({ a: seat, b: seat });
  await expect.poll(() => [server.chats.length, waits()], { timeout: 20_000 }).toEqual([1, [{ why: 'queued' }]]);
  first.answer();
  await session.settled();
  expect(session.run.state.decision.outcome).toBe('pass');
  expect(printed.join('')).toMatch(/… [ab] \(queued for its server\)\n/);
  expect(waits()).toEqual([]);
});

test('a turn that is stopped in the queue is never sent, and an unknown server that serves another turn is alive', async () => {
  const first = heldStep();
  const server = await serve([first.step, { fault: 'silent' }]);
  const mine = { type: 'openai', base_url: server.url };
  const seats = createSeatRegistry({ seats: { mine, single: { ...mine, parallel: 1 } } });
  onTestFinished(() => seats.close());
  const reached = (length) => expect.poll(() => server.chats, { timeout: 20_000 }).toHaveLength(length);
  const ahead = askSeat(seats.seat('mine'));
  await reached(1);
  const stop = new AbortController();
  const stopped = await askSeat(seats.seat('single'), { signal: stop.signal, onProgress: () => stop.abort() });
  expect(stopped.failure.kind).toBe('stopped');
  const heard = [];
  void askSeat(seats.seat('mine'), { onProgress: ({ activity }) => heard.push(activity) });
  await reached(2);
  first.answer();
  await ahead;
  expect(heard).toContain('waiting for the model');
  expect(server.chats).toHaveLength(2);
});

test.each([
  [{ why: 'queued' }, 1_000_000, 'stalled', 1_010_000],
  [{ why: 'retry', until: 50_000 }, 50_000, 'stalled', 60_000],
  [{ why: 'retry', until: 95_000 }, 95_000, 'timeout', 100_000],
])('a silent seat that waits as %o for %i ms is %s at %i ms', async (wait, ms, kind, at) => {
  vi.useFakeTimers({ now: 0 });
  const ask = ({ onProgress }) => {
    onProgress({ type: 'waiting', wait });
    setTimeout(() => onProgress({ type: 'waiting', wait: null }), ms);
    return new Promise(() => {});
  };
  const request = { signal: new AbortController().signal, onProgress() {} };
  const ended = askWithin({ ask }, request, { timeout: 100, idle_timeout: 10 }).then(({ failure }) => [
    failure.kind,
    Date.now(),
  ]);
  await vi.runAllTimersAsync();
  expect(await ended).toEqual([kind, at]);
});

test('a Retry-After and a short reset are waited for, with a countdown', async () => {
  const asked = [];
  const timed = (step) => () => asked.push(Date.now()) && step;
  const a = await serve([timed(refusal(429, 'Slow down', { 'retry-after': '2' })), timed(ANSWER)]);
  const b = await serve([
    refusal(429, 'You have exhausted your capacity on this model. Your quota will reset after 1s.'),
    ANSWER,
  ]);
  const seats = { a: { type: 'openai', base_url: a.url }, b: { type: 'openai', base_url: b.url } };
  const { session, printed } = await convene(seats, { isTTY: true });
  await session.settled();
  expect(session.run.state.decision.outcome).toBe('pass');
  expect(asked[1] - asked[0]).toBeGreaterThanOrEqual(1990);
  expect(printed.join('')).toMatch(/a \(retrying in [12]s\)/);
});

test("a wait is read in each of a server's spellings", async () => {
  const date = 'Mon, 04 Jan 2021 10:00:00 GMT';
  const steps = [
    refusal(503, 'Busy', { date, 'retry-after': date.replace('10:', '11:') }),
    refusal(429, 'Busy', { 'retry-after': '1', 'retry-after-ms': '3600000' }),
    refusal(429, 'Busy', { 'retry-after': 'soon' }),
  ];
  const seat = createSeatRegistry({ seats: { a: { type: 'openai', base_url: (await serve(steps)).url } } }).seat('a');
  const hours = async () => Math.round(((await askSeat(seat)).failure.resetsAt - Date.now()) / 3_600_000);
  expect([await hours(), await hours(), await hours()]).toEqual([1, 1, Number.NaN]);
});

test("the waits that a server asks for stay within the turn's time, and come to an end", () => {
  vi.useFakeTimers({ now: 0 });
  const waits = (kind, ...times) => {
    const retries = new Retries(60);
    return times.map((resetsAt) => retries.waitAfter({ kind, resetsAt }));
  };
  expect(waits('quota', 40_000, 40_000)).toEqual([40_000, null]);
  expect(waits('rate_limit', 0, 0, 0, 0, 0)).toEqual([1000, 1000, 1000, 1000, null]);
  expect(waits('rate_limit', undefined, undefined)).toEqual([3000, null]);
  expect(waits('quota', -5000)).toEqual([null]);
});
