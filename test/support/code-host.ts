// What the mocks of GitHub and GitLab share: a server on loopback, and the diff of the branch `work` against main.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { parsePatch } from 'diff';
import { onTestFinished } from 'vitest';

export const TOKEN = 'dummy-token-for-the-mock';

/**
 * `answer(route, body, url)` gives `[status, json, headers]`, and `mock.intercept` may answer in its place.
 * A route is like `GET /user`, without `prefixes`. Gives the server's address.
 */
export async function serveMock(mock, { prefixes, unauthorized, answer }) {
  Object.assign(mock, { requests: [], intercept: () => null });
  async function serve(request, response) {
    const url = new URL(request.url, `http://${request.headers.host}`);
    const route = `${request.method} ${prefixes.reduce((path, prefix) => path.replace(prefix, ''), url.pathname)}`;
    const body = request.method === 'GET' ? null : await json(request);
    mock.requests.push(route);
    const [status, data, headers] = request.headers.authorization?.endsWith(TOKEN)
      ? (mock.intercept(route, body) ?? answer(route, body, url))
      : [401, unauthorized];
    const isText = typeof data === 'string';
    response.writeHead(status, { 'content-type': isText ? 'text/plain' : 'application/json', ...headers });
    response.end(isText ? data : JSON.stringify(data));
  }
  const server = createServer((request, response) => void serve(request, response)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

/** Both services page by `page` and `per_page`, at most 100 at a time. `next` is empty on the last page. */
export function pageOf(items, url, usualSize) {
  const size = Math.min(100, Number(url.searchParams.get('per_page') ?? usualSize));
  const number = Number(url.searchParams.get('page') ?? 1);
  const next = number * size < items.length ? number + 1 : '';
  url.searchParams.set('page', next);
  const link = next ? { link: `<${url}>; rel="next"` } : {};
  return { items: items.slice((number - 1) * size, number * size), next, link };
}

/** Each file's paths, its patch from the first hunk on, and each hunk's lines with their numbers on both sides. */
export function changedFiles(repo) {
  return repo
    .git('diff', '-M', 'main...work')
    .split(/^(?=diff --git )/m)
    .filter(Boolean)
    .map((text) => {
      const [, oldPath, path] = /^diff --git a\/(.*) b\/(.*)/.exec(text);
      const hunks = parsePatch(text)[0].hunks.map(({ lines, oldStart, newStart }) =>
        lines.map(([mark]) => ({
          old: mark === '+' ? undefined : oldStart++,
          new: mark === '-' ? undefined : newStart++,
        })),
      );
      return { oldPath, path, patch: /^@@.*/ms.exec(text)?.[0].trimEnd() ?? '', hunks };
    });
}
