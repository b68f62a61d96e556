import * as z from 'zod';
import { messageOf } from '../../common/errors.ts';
import { httpError } from '../errors.ts';
import type { OnWait } from '../host.ts';
import { fetchFor, withRetries } from '../http.ts';

type Method = 'GET' | 'POST' | 'PUT';

export interface GitLabClient {
  call<T>(method: Method, path: string, schema: z.ZodType<T>, body?: object): Promise<T>;
  /** Every page of a list. */
  list<T>(path: string, item: z.ZodType<T>, perPage?: number): Promise<T[]>;
}

interface Reply {
  json: unknown;
  headers: Record<string, string>;
}

const refusal = z.object({ message: z.unknown(), error_description: z.unknown(), error: z.unknown() }).partial();

export function createClient(baseUrl: string, token: string, onWait: OnWait): GitLabClient {
  const fetch = fetchFor(baseUrl);
  // Unlike PRIVATE-TOKEN, this header takes glab's OAuth token too, and follows no redirect to another server.
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };

  async function attempt(method: Method, path: string, body?: object): Promise<Reply> {
    const broken = (error: Error): never => {
      throw httpError(500, messageOf(error.cause ?? error));
    };
    const response = await fetch(baseUrl + path, { method, headers, body: JSON.stringify(body) }).catch(broken);
    // A rate limit and a proxy answer in plain text.
    const json = await response.json().catch(() => undefined);
    const reply = { json, headers: Object.fromEntries(response.headers) };
    if (response.ok) return reply;
    const { message, error_description, error } = refusal.safeParse(json).data ?? {};
    const said = message ?? error_description ?? error ?? `${response.status} ${response.statusText}`;
    throw httpError(response.status, typeof said === 'string' ? said : JSON.stringify(said), reply.headers);
  }

  const send = (method: Method, path: string, body?: object): Promise<Reply> =>
    withRetries(() => attempt(method, path, body), method === 'POST', onWait);

  return {
    call: async (method, path, schema, body) => read(await send(method, path, body), schema),
    async list(path, item, perPage = 100) {
      const items = [];
      for (let page = 1; page > 0; ) {
        const reply = await send('GET', `${path}?per_page=${perPage}&page=${page}`);
        items.push(...read(reply, z.array(item)));
        const next = Number(reply.headers['x-next-page']);
        page = next > page ? next : 0;
      }
      return items;
    },
  };
}

function read<T>({ json }: Reply, schema: z.ZodType<T>): T {
  const { success, data } = schema.safeParse(json);
  if (success) return data;
  throw httpError(502, "the answer is not one of GitLab's API. Is GITLAB_HOST right?");
}
