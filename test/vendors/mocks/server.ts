// A model API on loopback, played from a script. A dialect gives it one vendor's wire format.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';

const HALF_AN_ANSWER = '{"summary":"This answer breaks off in the mid';

/**
 * `script` is a list with a step for each request, the last one repeating, or a function from a request to its step:
 *   { answer }                          this text, in pieces, through the answer tool where one is offered
 *   { answer, thinking }                the same, after silent reasoning until that promise resolves (Codex)
 *   { read: path }                      the CLI's tool for reading a file
 *   { write: path, content }            its tool for writing one
 *   { run: command }                    its shell
 *   { tool: { name, input } }           any tool; `say` adds words before any of these four
 *   { fault: 'silent' }                 never answers
 *   { fault: 'cut' }                    ends the stream halfway through an answer
 *   { fault }                           one of the dialect's `errors`
 * `requests` holds `{ raw, body, headers, model, key, prompt, tools }` for each call, `prompt` being the user's last message.
 */
export async function startMockApi(dialect, script) {
  const requests = [];
  const proxied = [];
  const server = createServer((incoming, response) => void serve(incoming, response).catch(() => response.destroy()));

  async function serve(incoming, response) {
    const { pathname } = new URL(incoming.url, url);
    const raw = await readText(incoming);
    if (incoming.url.startsWith('http:')) proxied.push(incoming.url);
    const record = dialect.lookUp?.(pathname, incoming.headers.host);
    if (record) return sendJson(response, 200, record);
    if (incoming.method !== 'POST' || !dialect.path.test(pathname)) return sendJson(response, 404, {});

    const { headers } = incoming;
    const body = JSON.parse(raw);
    const key = headers['x-api-key'] ?? headers['x-goog-api-key'] ?? headers.authorization?.replace('Bearer ', '');
    const request = { raw, body, headers, key, ...dialect.describe(body, pathname) };
    const aside = dialect.answerAside?.(request, pathname);
    if (aside) return sendJson(response, 200, aside);

    const number = requests.push(request);
    const objection = dialect.checkSchema?.(body);
    if (objection) return sendJson(response, ...dialect.error(400, 'invalid_request_error', objection));

    const step = Array.isArray(script) ? script[Math.min(number, script.length) - 1] : await script(request);
    if (step.fault === 'silent') return;
    if (step.fault && step.fault !== 'cut') return sendJson(response, ...dialect.error(...dialect.errors[step.fault]));

    const isCut = step.fault === 'cut';
    const tool = step.tool ?? (step.read || step.write || step.run ? dialect.toolFor(step) : null);
    const reply = { id: number, text: isCut ? HALF_AN_ANSWER : (step.answer ?? step.say ?? ''), tool, isCut };
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for await (const event of dialect.stream({ ...reply, thinking: step.thinking }, request)) {
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  }

  // Codex tries a WebSocket first.
  server.on('upgrade', (_, socket) => refuse(socket, '426 Upgrade Required'));
  // It is also the CLIs' proxy, one that leads only to itself: a test never reaches the internet.
  server.on('connect', (incoming, socket) => {
    if (`http://${incoming.url}` !== url) return refuse(socket, '403 Forbidden');
    proxied.push(incoming.url);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    server.emit('connection', socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  return { url, requests, proxied, close: () => server.close().closeAllConnections() };
}

export function inPieces(text) {
  return text.match(/.{1,16}/gsu) ?? [];
}

function sendJson(response, status, body, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

function refuse(socket, status) {
  socket.on('error', () => {}).end(`HTTP/1.1 ${status}\r\ncontent-length: 0\r\n\r\n`);
}
