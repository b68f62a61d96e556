import type * as z from 'zod';
import { parseJson } from '../../common/json.ts';

/** Far above any answer, even with each token in an envelope of its own. */
const BODY_LIMIT = 64 * 1024 * 1024;
const SHORTEST_SECRET = 6;
const THIS_MACHINE = ['localhost', '127.0.0.1', '[::1]'];

export interface HttpRequest {
  url: string;
  /** Sent as JSON in a POST; without one the request is a GET. */
  body?: unknown;
  headers?: Record<string, string>;
  signal: AbortSignal;
}

export interface HttpResponse {
  status: number;
  header: (name: string) => string;
  chunks: AsyncIterable<string>;
  /** For the server's errors, since some quote the credentials that they refuse. */
  hideCredentials: (text: string) => string;
}

/** Makes one request, through the user's proxy unless it stays on this machine. The signal is its only deadline. */
export async function send<T>(
  { url, body, headers, signal }: HttpRequest,
  read: (response: HttpResponse) => Promise<T>,
): Promise<T> {
  const { Agent, EnvHttpProxyAgent, request } = await import('./client.ts');
  const dispatcher = isLocal(url) ? new Agent() : new EnvHttpProxyAgent();
  try {
    const response = await request(url, {
      dispatcher,
      signal,
      method: body === undefined ? 'GET' : 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body: JSON.stringify(body),
      headersTimeout: 0,
      bodyTimeout: 0,
    });
    // A body that the reader leaves unfinished errors when the connection is closed below.
    response.body.on('error', () => {});
    const header = (name: string): string => String(response.headers[name] ?? '');
    const hideCredentials = (text: string): string =>
      credentialsIn(url, headers).reduce((rest, secret) => rest.replaceAll(secret, '[key]'), text);
    return await read({ status: response.statusCode, header, chunks: decode(response.body), hideCredentials });
  } finally {
    await dispatcher.destroy();
  }
}

export async function readText({ chunks }: HttpResponse): Promise<string> {
  let text = '';
  for await (const chunk of chunks) text += chunk;
  return text;
}

/** The JSON at an address, or undefined whatever went wrong. */
export async function query<T>(request: HttpRequest, schema: z.ZodType<T>): Promise<T | undefined> {
  return schema.safeParse(parseJson(await send(request, readText).catch(() => ''))).data;
}

export function isLocal(url: string): boolean {
  return URL.canParse(url) && THIS_MACHINE.includes(new URL(url).hostname);
}

/** The server's address for messages, without any password that the URL holds. */
export function hostOf(url: string): string {
  return URL.canParse(url) ? new URL(url).host : url;
}

/** Longest first, so that none leaves the rest of another. A server may quote a token without its "Bearer". */
function credentialsIn(url: string, headers: Record<string, string> = {}): string[] {
  const inQuery = [...new URL(url).searchParams].filter(([name]) => /key|token|secret|code|sig|auth/i.test(name));
  return [...Object.entries(headers), ...inQuery]
    .flatMap(([, value]) => [value, encodeURIComponent(value), value.replace(/^\w+ /, '')])
    .filter(({ length }) => length >= SHORTEST_SECRET)
    .sort((one, other) => other.length - one.length);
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
