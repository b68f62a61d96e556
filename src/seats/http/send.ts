/** Far above any answer, even with each token in an envelope of its own. */
const BODY_LIMIT = 64 * 1024 * 1024;
const THIS_MACHINE = ['localhost', '127.0.0.1', '[::1]'];

export interface HttpRequest {
  url: string;
  /** Sent as JSON in a POST; without one the request is a GET. */
  body?: unknown;
  key?: string;
  signal: AbortSignal;
}

export interface HttpResponse {
  status: number;
  header: (name: string) => string;
  chunks: AsyncIterable<string>;
}

/** Makes one request, through the user's proxy unless it stays on this machine. The signal is its only deadline. */
export async function send<T>(
  { url, body, key, signal }: HttpRequest,
  read: (response: HttpResponse) => Promise<T>,
): Promise<T> {
  const { Agent, EnvHttpProxyAgent, request } = await import('./client.ts');
  const dispatcher = isLocal(url) ? new Agent() : new EnvHttpProxyAgent();
  try {
    const response = await request(url, {
      dispatcher,
      signal,
      method: body === undefined ? 'GET' : 'POST',
      headers: { 'content-type': 'application/json', ...(key ? { authorization: `Bearer ${key}` } : {}) },
      body: JSON.stringify(body),
      headersTimeout: 0,
      bodyTimeout: 0,
    });
    // A body that the reader leaves unfinished errors when the connection is closed below.
    response.body.on('error', () => {});
    const header = (name: string): string => String(response.headers[name] ?? '');
    return await read({ status: response.statusCode, header, chunks: decode(response.body) });
  } finally {
    await dispatcher.destroy();
  }
}

export async function readText({ chunks }: HttpResponse): Promise<string> {
  let text = '';
  for await (const chunk of chunks) text += chunk;
  return text;
}

export function isLocal(url: string): boolean {
  return URL.canParse(url) && THIS_MACHINE.includes(new URL(url).hostname);
}

/** The server's address for messages, without any password that the URL holds. */
export function hostOf(url: string): string {
  return URL.canParse(url) ? new URL(url).host : url;
}

async function* decode(body: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let size = 0;
  for await (const bytes of body) {
    size += bytes.length;
    if (size > BODY_LIMIT) throw new Error('the reply passed 64 MB');
    yield decoder.decode(bytes, { stream: true });
  }
}
