// A loopback server that speaks OpenAI's chat completions and Ollama's native API.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const REFUSALS = {
  logged_out: [401, 'unauthorized'],
  quota: [402, 'Insufficient Balance'],
  rate_limit: [429, 'Slow down'],
  model_unknown: [404, "model 'nothing' not found"],
  too_long: [400, 'the input length exceeds the context length'],
  server_error: [500, 'something broke'],
};

export const event = (data) => `data: ${JSON.stringify(data)}\n\n`;
export const delta = (content, finish_reason = null) =>
  event({ model: 'real', choices: [{ delta: { content }, finish_reason }] });
export const line = (content, rest = {}) =>
  `${JSON.stringify({ model: 'real', message: { content }, done: false, ...rest })}\n`;

/**
 * Plays a step for each chat request, the last one repeating: the steps of the seat contract, `{ pieces, status?, headers? }`
 * for a raw reply, or a function from the request's body to a step. `routes` maps other paths to functions that give JSON.
 */
export async function startChatServer(steps, routes = {}) {
  const chats = [];
  const paths = [];
  const server = createServer((request, response) => void serve(request, response).catch(() => response.destroy()));
  async function serve(request, response) {
    const body = JSON.parse((await text(request)) || 'null');
    paths.push(request.url);
    const [path] = request.url.split('?');
    if (!/\/chat(\/completions)?$/.test(path)) {
      const reply = routes[path]?.(body);
      return void response.writeHead(reply ? 200 : 404).end(JSON.stringify(reply));
    }
    const step = steps[Math.min(chats.length, steps.length - 1)];
    chats.push({ body, headers: request.headers });
    if (step.fault === 'silent') return;
    const reply = toReply(typeof step === 'function' ? await step(body) : step, path === '/api/chat');
    response.writeHead(reply.status ?? 200, reply.headers);
    for (const piece of reply.pieces) await new Promise((resolve) => response.write(piece, resolve));
    response.end();
  }
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    server,
    url: `http://127.0.0.1:${server.address().port}`,
    chats,
    paths,
    requests: () => chats.map(({ body }) => JSON.stringify(body)),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

/** The routes of an Ollama that has these models: `{ name, size?, window?, ... }`. */
export function ollamaRoutes(models) {
  return {
    '/api/version': () => ({ version: '0.24.0' }),
    '/api/tags': () => ({ models }),
    '/api/show': ({ model }) => {
      const found = models.find(({ name }) => name === model);
      return found && { model_info: { 'qwen3.context_length': found.window ?? 262_144 } };
    },
  };
}

/** The routes of an OpenAI-compatible server that lists these models. */
export const modelRoutes = (ids) => ({ '/v1/models': () => ({ data: ids.map((id) => ({ id })) }) });

function toReply(step, native) {
  if (step.pieces) return step;
  if (step.fault === 'cut') return { pieces: [(native ? line : delta)('{"summ')] };
  if (step.fault) {
    const [status, message] = REFUSALS[step.fault] ?? REFUSALS.server_error;
    return { status, pieces: [JSON.stringify({ error: native ? message : { message } })] };
  }
  const halves = [step.answer.slice(0, 5), step.answer.slice(5)];
  return native
    ? {
        pieces: [
          ...halves.map((half) => line(half)),
          line('', { done: true, done_reason: 'stop', prompt_eval_count: 12, eval_count: 5 }),
        ],
      }
    : { pieces: [...halves.map((half) => delta(half)), delta('', 'stop'), 'data: [DONE]\n\n'] };
}
