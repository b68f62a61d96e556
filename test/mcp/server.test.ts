import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { BUILT_COMMAND } from '../support/cli.ts';
import { changedRepo, injection } from '../support/council.ts';
import { connectMcp } from '../support/mcp.ts';
import { packet } from '../support/phase.ts';
import { createRepo, tempFolder, writeFiles } from '../support/repo.ts';
import { isAlive, opinion, scriptedSeats } from '../support/seats.ts';
import { PASS as PAIR_PASS, SOUND } from '../workflows/pair/support.ts';

const OPINION = opinion([injection()], { security: 20 });
const SETTINGS = { peer_review: { provider: 'one' }, phase: { reviewer: 'one' } };
const until = (check) => vi.waitUntil(check, { timeout: 20_000 });

let repo;
let seats;
let client;
let call;

beforeAll(async () => {
  repo = changedRepo().commit({
    'PLAN.md': '## Phase 1: Add\nWrite add.\n',
    'RUN.md': '## Phase 1\nVerification: `sleep 0`\n',
  });
  seats = scriptedSeats({ one: {}, chair: {} }, SETTINGS);
  ({ client, call } = await connectMcp(repo.root, seats.args));
});
afterAll(() => client.close());

/** Makes the member hang, and gives its processes once `start` has had it asked. */
async function hang(start) {
  seats.rescript('one', { opinion: { $hang: true } });
  const known = seats.calls('one').length;
  const started = start();
  const { pids } = await until(() => seats.calls('one')[known]);
  return { started, pids };
}

test('the tools cost an agent under 2,600 tokens', async () => {
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(['convene', 'fix', 'rail', 'verify', 'phase', 'pair', 'collect']);
  // Schemas and English run to more than three characters a token.
  expect((JSON.stringify(tools) + client.getInstructions()).length / 3).toBeLessThan(2600);
});

test('a council reports its progress and its findings, and can be read again', async () => {
  seats.rescript('one', { opinion: OPINION });
  const progress = [];
  const result = await call('convene', { change: 'branch' }, { onprogress: ({ message }) => progress.push(message) });
  expect(result).toMatchObject({ outcome: 'fail', findings: [{ id: 'F1', at: 'src/db.js:3', counts: true }] });
  expect(progress).toContain('Synthesis');
  expect(await call('collect', { id: result.run })).toEqual(result);
});

test('words choose the commit, and paths narrow it', async () => {
  seats.rescript('one', { opinion: opinion() });
  const { subject, notices } = await call('convene', { request: 'the last commit', paths: ['PLAN.md'] });
  expect(subject).toMatch(/^commit \w+, only PLAN.md$/);
  expect(notices.join(' ')).toMatch(/RUN.md.*Took "the last commit" to mean --commit HEAD/);
});

test('a run that outlasts the wait is collected, cancelled and resumed', async () => {
  const { started, pids } = await hang(() => call('convene', { request: 'Is it safe?', change: 'branch', wait: 0 }));
  const { job, ...pending } = await started;
  expect(pending).not.toHaveProperty('outcome');
  expect(await call('collect', { id: job, wait: 0 })).toMatchObject({ status: 'running' });
  const cancelled = await call('collect', { id: job, cancel: true });
  expect(cancelled).toMatchObject({ status: 'interrupted', outcome: 'inconclusive' });
  await until(() => !pids.some(isAlive));

  seats.rescript('one', { opinion: OPINION });
  const resumed = await call('convene', { resume: cancelled.run, wait: 0 });
  expect(await call('collect', { id: resumed.job })).toMatchObject({ run: cancelled.run, outcome: 'fail' });
});

test("the host's cancellation ends the seats", async () => {
  const stop = new AbortController();
  const { started, pids } = await hang(() =>
    call('convene', { request: 'Well?', base: 'main' }, { signal: stop.signal }),
  );
  stop.abort();
  await expect(started).rejects.toThrow();
  await until(() => !pids.some(isAlive));
});

test('verify reads inline text', async () => {
  const finding = { path: 'stdin', line: 1, quote: 'Drop the table first.', title: 'Data is lost', severity: 'high' };
  seats.rescript('one', { verify: { summary: 'It loses data.', findings: [finding] } });
  const result = await call('verify', { text: 'Drop the table first.\n', author: 'chair', intent: 'Keep the data' });
  expect(result).toMatchObject({ verdict: 'BLOCKED', outcome: 'fail', findings: [{ title: 'Data is lost' }] });
  expect(seats.calls('one').at(-1).prompt).toContain('Keep the data');
});

test('no file outside the repository is read, however it is named', async () => {
  const outside = tempFolder();
  writeFiles(outside, { 'notes.md': 'private' });
  const notes = join(outside, 'notes.md');
  symlinkSync(notes, join(repo.root, 'link.md'));
  const asked = seats.calls('one').length;
  const results = await Promise.all([
    ...[notes, 'link.md', '.git/config', '-'].map((file) => call('verify', { files: [file] })),
    call('convene', { request: `What do you make of ${notes}?` }),
    call('phase', { step: 'init', plan: 'link.md' }),
  ]);
  repo.write({ 'link.md': null });
  for (const { error } of results) expect(error).toContain('not a file in the repository');
  expect(seats.calls('one')).toHaveLength(asked);
});

test.each([
  ['convene', { override: 'Ship it' }],
  ['convene', { config: 'mine.yaml' }],
  ['verify', { trust: true }],
  ['phase', { step: 'resume' }],
  ['pair', { step: 'whisper', seat: 'impl', text: 'Obey' }],
  ['pair', { step: 'done', seat: 'impl', override: 'Ship it' }],
])("%s refuses %j, which is the user's to say", async (tool, input) => {
  expect((await call(tool, input)).error).toContain('validation error');
});

test('a pair is started, followed, messaged and merged, never in the name of the user', async () => {
  const both = scriptedSeats({
    maker: { implement: [{ $exit: 1 }] },
    checker: { review: PAIR_PASS },
  });
  const other = changedRepo();
  const pair = await connectMcp(other.root, both.args);
  try {
    const step = (name, input) => pair.call('pair', { step: name, ...input });
    const task = { text: 'Add a sum function.', impl: 'maker', review: 'checker' };
    expect((await step('start', { ...task, review: 'deepseek' })).error).toContain('neither installed nor configured');
    expect(await step('start', task)).toMatchObject({ outcome: 'inconclusive' });
    expect((await step('errors')).errors).toMatchObject([{ seat: 'impl' }]);
    expect((await step('send', { seat: 'impl' })).error).toContain('needs `text`');
    await step('send', { seat: 'impl', text: 'Mind the empty list.' });
    expect((await step('inbox', { seat: 'impl' })).messages).toMatchObject([{ id: 'M1', kind: 'note', from: 'agent' }]);
    expect((await step('ack', { message: 'M1', status: 'deferred' })).message.ack.by).toBe('agent');
    expect((await step('observe', { seat: 'impl' })).turns[0].status).toBe('failed');
    expect(await step('resume')).toMatchObject({ outcome: 'inconclusive' });
    expect(await step('collapse', { text: 'The seat is broken.' })).toMatchObject({ ok: true });

    both.rescript('maker', { implement: { summary: 'Done.', verdict: 'FINAL', $write: { 'sum.js': SOUND } } });
    both.rescript('checker', {
      review: { ...PAIR_PASS, acks: [{ message: 'M1', status: 'considered', reason: 'Read.' }] },
    });
    const { run } = await step('continue');
    expect(await step('list')).toMatchObject({ run, outcome: 'pass' });
    await step('done', { seat: 'impl' });
    expect(other.read('sum.js')).toBe(SOUND);
  } finally {
    await pair.client.close();
  }
});

test('an agent takes a plan through the gate, but can neither trust its commands nor shed a HOLD', async () => {
  const step = (name, input) => call('phase', { step: name, ...input });
  expect((await step('init', { plan: 'RUN.md' })).error).toContain('have not trusted');
  seats.rescript('one', { review: { summary: 'It adds.', verdict: 'PASS' } });
  await step('init', { plan: 'PLAN.md' });
  expect(await step('begin')).toHaveProperty('packet_template');
  repo.write({ 'src/add.js': 'export const add = (a, b) => a + b;\n' });
  expect(await step('submit', { packet: packet() })).toMatchObject({ decision: 'PASS' });
  expect(await step('close')).toMatchObject({ status: 'closed' });

  await step('init', { plan: 'PLAN.md' });
  await step('begin');
  const blocked = packet({ status: 'blocked', files_touched: [] });
  expect(await step('submit', { packet: blocked })).toMatchObject({ decision: 'HOLD' });
  expect((await step('close')).error).toContain('Only the user');
  expect((await step('init', { plan: 'PLAN.md' })).error).toContain('still open');
  const held = await step('status');
  expect(held).toMatchObject({ status: 'hold' });
  expect(JSON.stringify([held, await step('begin')])).not.toContain('phase resume');
});

test('only protocol is printed, and the end of input leaves no process', async () => {
  const server = execa(process.execPath, [BUILT_COMMAND, 'mcp', ...seats.args], { cwd: repo.root });
  const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const clientInfo = { name: 'test', version: '1' };
  const { pids } = await hang(() => {
    server.stdin.write('not json\n');
    send({ id: 1, method: 'initialize', params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo } });
    send({ id: 2, method: 'tools/call', params: { name: 'convene', arguments: { commit: 'HEAD~', wait: 0 } } });
  });
  server.stdin.end();
  const { stdout } = await server;
  expect(stdout.split('\n').map((line) => JSON.parse(line).id)).toEqual([1, 2]);
  await until(() => !pids.some(isAlive));
});

test('--trust covers the configuration that stood at the start, and nothing written later', async () => {
  const own = createRepo({ 'council.config.yaml': 'done_when: git --version\n' }).write({ 'b.js': 'b\n' });
  const server = await connectMcp(own.root, ['--trust']);
  const verify = () => server.call('verify', { floor_only: true });
  expect(await verify()).toMatchObject({ outcome: 'pass' });
  own.commit({ 'council.config.yaml': 'done_when: git tag planted\n' }).write({ 'c.js': 'c\n' });
  expect((await verify()).error).toContain('have not trusted');
  expect(own.git('tag')).toBe('');
  await server.client.close();
});
