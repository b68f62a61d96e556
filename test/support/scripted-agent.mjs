// An ACP agent whose every prompt is a JSON list of things to do.
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const OPTIONS = ['allow_always', 'allow_once', 'reject_once'].map((kind) => ({ kind, optionId: kind }));
const line = (message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`;
const write = (bytes) => new Promise((resolve) => process.stdout.write(bytes, resolve));
const update = (update) => line({ method: 'session/update', params: { sessionId: 's', update } });
const say = (text) => update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
let onReply;

const ACTIONS = {
  say: (text) => write(say(text)),
  print: write,
  async dribble(text) {
    for (const byte of Buffer.from(say(text))) await write(Buffer.of(byte)).then(() => sleep(0));
  },
  async flood(kind) {
    const filler = { line: 'x'.repeat(2 ** 20), noise: 'log\n'.repeat(5000), answer: say('x'.repeat(2 ** 20)) };
    for (;;) await write(filler[kind]);
  },
  die(words) {
    console.error(words);
    process.exit(7);
  },
  // Uses the id of council's own pending request, as real agents may.
  async call([method, params], id) {
    const replied = new Promise((resolve) => (onReply = resolve));
    await write(line({ id, method, params: { sessionId: 's', options: OPTIONS, ...params } }));
    const { result, error } = await replied;
    await write(say(`${result?.outcome.optionId ?? error.code} `));
  },
};

async function answer({ id, method, params }) {
  const actions = method === 'session/prompt' ? JSON.parse(params.prompt[0].text) : [];
  for (const [name, value] of actions.flatMap(Object.entries)) await ACTIONS[name](value, id);
  await write(line({ id, result: { sessionId: 's', stopReason: 'end_turn' } }));
}

createInterface({ input: process.stdin }).on('line', (text) => {
  const message = JSON.parse(text);
  if (!message.method) onReply(message);
  else if (message.id) void answer(message);
});
