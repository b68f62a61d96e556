// GitHub's API on loopback, for one pull request of a real repository. It pages, and refuses what GitHub refuses.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { parsePatch } from 'diff';
import { onTestFinished } from 'vitest';

export const TOKEN = 'dummy-token-for-the-mock';
const REPO = '/repos/acme/shop';
const INVALID = [422, { message: 'Unprocessable Entity', errors: ['Line could not be resolved'] }];

/**
 * Pull request 7 is `branch` against main. `login` ending in [bot] makes the token an app's.
 * `intercept(route, body)` may answer in the mock's place, with `[status, json, headers]`.
 */
export async function mockGitHub(repo, { login = 'council-app[bot]', branch = 'work' } = {}) {
  const mock = { comments: [], inline: [], reviews: [], requests: [], filler: [], intercept: () => null };
  let lastId = 0;
  const add = (list, fields) => {
    const id = ++lastId;
    list.push({ id, html_url: `https://github.invalid/comment/${id}`, user: { login }, ...fields });
    return list.at(-1);
  };
  const head = () => repo.git('rev-parse', branch);
  const diff = (...args) => repo.git('diff', `main...${branch}`, ...args);
  const files = () =>
    diff('--name-only')
      .split('\n')
      .map((filename) => ({ filename, patch: diff('--', filename).replace(/^.*?\n(?=@@)/s, '') }));
  const isInDiff = ({ path, side, line, start_line = line }) =>
    parsePatch(`${diff('--', path)}\n`)[0]?.hunks.some((hunk) => {
      const [start, length] = side === 'LEFT' ? [hunk.oldStart, hunk.oldLines] : [hunk.newStart, hunk.newLines];
      return start <= start_line && start_line <= line && line < start + length;
    });

  function answer(route, body, url) {
    if (body?.body?.length > 65_536) return [422, { message: 'Body is too long' }];
    const edited = mock.comments.find(({ id }) => route === `PATCH /issues/comments/${String(id)}`);
    if (edited) return edited.user.login === login ? [200, Object.assign(edited, body)] : [403, { message: 'No' }];
    if (route.startsWith('GET /commits/'))
      return route.includes(head()) ? [200, [{ number: 7, state: 'open' }]] : [422, { message: 'No commit found' }];
    switch (route) {
      case 'GET /user':
        return login.endsWith('[bot]')
          ? [403, { message: 'Resource not accessible by integration' }]
          : [200, { login }];
      case 'POST /graphql':
        return [200, { data: { viewer: { login } } }];
      case 'GET /pulls/7':
        return [200, { number: 7, head: { sha: head() } }];
      case 'GET /pulls/7/files':
        return page([...mock.filler, ...files()], url);
      case 'GET /pulls/7/comments':
        return page(mock.inline, url);
      case 'GET /issues/7/comments':
        return page(mock.comments, url);
      case 'POST /issues/7/comments':
        return [201, add(mock.comments, body)];
      case 'POST /pulls/7/comments':
        return isInDiff(body) ? [201, add(mock.inline, body)] : INVALID;
      case 'POST /pulls/7/reviews':
        if (!body.body || !body.comments.every(isInDiff)) return INVALID;
        for (const comment of body.comments) add(mock.inline, comment);
        return [200, add(mock.reviews, body)];
      default:
        return [404, { message: 'Not Found' }];
    }
  }

  async function serve(request, response) {
    const url = new URL(request.url, `http://${request.headers.host}`);
    const route = `${request.method} ${url.pathname.replace(REPO, '')}`;
    const body = request.method === 'GET' ? null : await json(request);
    mock.requests.push(route);
    const [status, data, headers] = request.headers.authorization?.endsWith(TOKEN)
      ? (mock.intercept(route, body) ?? answer(route, body, url))
      : [401, { message: 'Bad credentials' }];
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(data));
  }

  const server = createServer((request, response) => void serve(request, response)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  const GITHUB_API_URL = `http://127.0.0.1:${server.address().port}`;
  return Object.assign(mock, { add, env: { GITHUB_API_URL, GITHUB_TOKEN: TOKEN, GITHUB_REPOSITORY: 'acme/shop' } });
}

function page(items, url) {
  const size = Math.min(100, Number(url.searchParams.get('per_page') ?? 30));
  const number = Number(url.searchParams.get('page') ?? 1);
  url.searchParams.set('page', number + 1);
  const headers = number * size < items.length ? { link: `<${url}>; rel="next"` } : {};
  return [200, items.slice((number - 1) * size, number * size), headers];
}
