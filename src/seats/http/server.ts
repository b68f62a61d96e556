import type { SeatSettings } from '../../config/config.ts';
import { type Failure, failure } from '../failure.ts';
import { connectionFailure, readRefusal } from './errors.ts';
import type { ChatReply } from './reply.ts';
import { type HttpRequest, type HttpResponse, send } from './send.ts';

/** A seat's server, with the credentials that its settings name. They are read for each request, and never kept. */
export interface Server {
  url: string;
  /** The variable whose key pays. */
  payer: string | undefined;
  /** A path under the base URL, before any query that the URL has. */
  at(path: string): Pick<HttpRequest, 'url' | 'headers'>;
  /** The failure, if a variable that the settings name is not set. */
  lacksCredentials(): Failure | null;
  /** Without a body it is a GET. `read` gets a response of status 200; anything else becomes the reply's error. */
  ask(
    path: string,
    body: object | undefined,
    signal: AbortSignal,
    read: (response: HttpResponse) => Promise<ChatReply>,
  ): Promise<ChatReply>;
}

export function serverAt(url: string, { api_key_env, headers_env = {} }: SeatSettings, howToStart: string): Server {
  const variables = [...new Set([api_key_env ?? [], Object.values(headers_env)].flat())];
  const [, base = '', search = ''] = /^([^?#]*?)\/*(\?[^#]*)?(#.*)?$/.exec(url) ?? [];
  const at: Server['at'] = (path) => ({
    url: base + path + search,
    headers: {
      ...(api_key_env && { authorization: `Bearer ${valueIn(api_key_env)}` }),
      ...Object.fromEntries(Object.entries(headers_env).map(([name, variable]) => [name, valueIn(variable)])),
    },
  });
  return {
    url,
    payer: variables[0],
    at,
    lacksCredentials() {
      const unset = variables.find((variable) => valueIn(variable) === '');
      return unset ? failure('logged_out', `${unset} is not set`, keyRemedy([unset])) : null;
    },
    async ask(path, body, signal, read) {
      const reply = await send<ChatReply>({ ...at(path), body, signal }, async (response) =>
        response.status === 200 ? read(response) : { text: '', ...(await readRefusal(response)) },
      ).catch((error: unknown): ChatReply => ({ text: '', error: connectionFailure(error, url, howToStart) }));
      if (reply.error?.kind !== 'logged_out') return reply;
      return { ...reply, error: { ...reply.error, remedy: keyRemedy(variables) } };
    },
  };
}

function valueIn(variable: string): string {
  return Object.hasOwn(process.env, variable) ? (process.env[variable]?.trim() ?? '') : '';
}

function keyRemedy(variables: readonly string[]): string {
  return variables.length > 0
    ? `Set ${variables.join(' or ')} to a valid key.`
    : "Name the key's variable in the seat's `api_key_env`.";
}
