// A seat that misbehaves to plan, as a `command` seat or an ACP agent: node faulty-seat.mjs PLAN.json
import { spawn } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const planFile = process.argv[2];
const { type, acts, answer } = JSON.parse(readFileSync(planFile, 'utf8'));
const note = (kind, value) => appendFileSync(`${planFile}.${kind}`, `${value}\n`);
const raw = (data) => new Promise((resolve) => process.stdout.write(data, resolve));
const half = answer.slice(0, answer.length / 2);
note('pids', process.pid);

const ACTS = {
  answer: (say) => say(answer),
  litter(say) {
    note('pids', spawn('sleep', ['600'], { stdio: 'inherit' }).pid);
    return say(answer);
  },
  hang() {
    note('pids', spawn('sleep', ['600'], { stdio: 'inherit', detached: true }).pid);
    return sleep(600_000);
  },
  deaf() {
    process.on('SIGTERM', () => {});
    return ACTS.hang();
  },
  async drip(say) {
    for (;;) await Promise.all([say(' '), sleep(100)]);
  },
  async kill(say) {
    await say(half);
    process.kill(process.pid, 'SIGKILL');
  },
  async flood(say) {
    for (;;) await say('flood '.repeat(10_000));
  },
  async noise() {
    for (;;) await raw('noise\n'.repeat(10_000));
  },
  async broken(say) {
    await raw(Buffer.from('{"jsonrpc":"2.0","met\n\xff\xfe\x00\x1b[2J\n', 'latin1'));
    await say(half);
  },
  empty() {},
  prose: (say) => say('Looks good to me. PASS.'),
  quota() {
    process.stderr.write('Quota exceeded\n', () => process.exit(1));
    return sleep(600_000);
  },
};

/** The last act repeats. */
function act(say) {
  const taken = readFileSync(`${planFile}.acts`, 'utf8').split('\n').length - 1;
  const name = acts[Math.min(taken, acts.length - 1)];
  note('acts', name);
  return ACTS[name](say);
}

if (type === 'command') {
  await text(process.stdin);
  await act(raw);
  process.exit(0);
}

const send = (message) => raw(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
async function handle({ id, method, params }) {
  if (id === undefined) return;
  if (method === 'session/prompt') {
    await act((piece) => {
      const update = { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: piece } };
      return send({ method: 'session/update', params: { sessionId: params.sessionId, update } });
    });
  }
  await send({ id, result: { protocolVersion: 1, sessionId: `session-${id}`, stopReason: 'end_turn' } });
}
createInterface(process.stdin).on('line', (json) => void handle(JSON.parse(json)));
