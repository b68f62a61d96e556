import { Octokit } from '@octokit/rest';
import { httpError, orNull } from '../errors.ts';
import type { OnWait } from '../host.ts';
import { fetchFor, withRetries } from '../http.ts';

const GRAPHQL_STATUSES: Record<string, number> = {
  FORBIDDEN: 403,
  INSUFFICIENT_SCOPES: 403,
  NOT_FOUND: 404,
  RATE_LIMITED: 429,
};

export function createClient(baseUrl: string, auth: string, onWait: OnWait): Octokit {
  const quiet = (): void => {};
  const log = { debug: quiet, info: quiet, warn: quiet, error: quiet };
  const client = new Octokit({ auth, baseUrl, log, request: { fetch: fetchFor(baseUrl) } });
  client.hook.wrap('request', (request, options) => {
    const isGraphql = options.url.endsWith('/graphql');
    const attempt = async (): Promise<Awaited<ReturnType<typeof request>>> => {
      const response = await request(options);
      // GraphQL fails with the status 200.
      const error = isGraphql && response.data?.errors?.[0];
      if (!error) return response;
      throw httpError(GRAPHQL_STATUSES[error.type] ?? 422, error.message, response.headers as Record<string, string>);
    };
    return withRetries(attempt, options.method === 'POST' && !isGraphql, onWait);
  });
  return client;
}

/** The login that comments will bear. Only GraphQL tells an app's token, such as a workflow's, its own name. */
export async function whoPosts(client: Octokit): Promise<string> {
  const user = await orNull(client.users.getAuthenticated(), 403);
  if (user) return user.data.login;
  const app = await orNull(client.graphql<{ viewer: { login: string } }>('{ viewer { login } }'), 403, 404);
  return `${app?.viewer.login.replace(/\[bot\]$/, '') ?? 'github-actions'}[bot]`;
}
