// Plays the steps of the seat contract as a `command` seat or an ACP agent: node fake-program.mjs command|acp STEPS.json
import { appendFileSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const MESSAGES = {
  logged_out: 'Error: not logged in',
  quota: 'You have hit your usage limit. Try again in 2 hours.',
  rate_limit: 'Error: 429 Too Many Requests',
  model_unknown: 'Error: unknown model "nothing"',
  too_long: 'Error: prompt is too long',
  server_error: 'Error: something broke',
};

const [protocol, stepsFile] = process.argv.slice(2);

/** Resolves with an error message, or with nothing once the answer is written. */
async function play(request, write) {
  const steps = JSON.parse(readFileSync(stepsFile, 'utf8'));
  const earlier = readFileSync(`${stepsFile}.log`, 'utf8').split('\n').length - 1;
  appendFileSync(`${stepsFile}.log`, `${JSON.stringify(request)}\n`);
  const { fault, answer = '{"summ' } = steps[Math.min(earlier, steps.length - 1)];
  if (fault === 'silent') await sleep(600_000);
  if (MESSAGES[fault]) return MESSAGES[fault];
  write(answer.slice(0, 5));
  // The rest waits for the reader's word, so that the two pieces never arrive as one.
  while (protocol === 'command' && !readFileSync(`${stepsFile}.heard`, 'utf8')) await sleep(5);
  write(answer.slice(5));
  if (fault === 'cut') process.kill(process.pid, 'SIGKILL');
}

if (protocol === 'command') {
  const error = await play(await text(process.stdin), (piece) => process.stdout.write(piece));
  if (error) console.error(error);
  process.exitCode = error ? 1 : 0;
} else {
  const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
  const histories = [];
  const handle = async ({ id, method, params }) => {
    if (method === 'initialize') return send({ id, result: { protocolVersion: 1 } });
    if (method === 'session/new') return send({ id, result: { sessionId: String(histories.push([]) - 1) } });
    if (method !== 'session/prompt') return;
    const { sessionId, prompt } = params;
    histories[sessionId].push(prompt[0].text);
    const error = await play(histories[sessionId].join('\n'), (piece) => {
      const update = { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: piece } };
      send({ method: 'session/update', params: { sessionId, update } });
    });
    send(error ? { id, error: { code: -32603, message: error } } : { id, result: { stopReason: 'end_turn' } });
  };
  createInterface(process.stdin).on('line', (json) => void handle(JSON.parse(json)));
}
