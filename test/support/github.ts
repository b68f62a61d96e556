// GitHub for one pull request of a real repository, after its OpenAPI description and its GraphQL schema.
import { changedFiles, pageOf, serveMock, TOKEN } from './code-host.ts';

const URL = 'https://github.invalid/acme/shop/pull/7';
const INVALID = [422, { message: 'Unprocessable Entity', errors: ['Line could not be resolved'] }];
const FORBIDDEN = 'Resource not accessible by integration';

/**
 * Pull request 7 is `work` against main. `login` ending in [bot] makes the token an app's.
 * Without `mayResolve` it lacks `contents: write`. Each of `inline` begins a thread, unless it is a reply.
 */
export async function mockGitHub(repo, { login = 'council-app[bot]' } = {}) {
  const mock = { comments: [], inline: [], reviews: [], filler: [], mayResolve: true };
  let lastId = 0;
  const add = (list, fields, author = login) => {
    const id = ++lastId;
    list.push({ id, node_id: `C_${id}`, html_url: `${URL}#comment-${id}`, user: { login: author }, ...fields });
    return list.at(-1);
  };
  const head = () => repo.git('rev-parse', 'work');
  const page = (all, url) => {
    const { items, link } = pageOf(all, url, 30);
    return [200, items, link];
  };
  const isInDiff = ({ path, side, line, start_line = line }) =>
    changedFiles(repo)
      .find((file) => file.path === path)
      ?.hunks.some((rows) =>
        [start_line, line].every((at) => rows.some((row) => row[side === 'LEFT' ? 'old' : 'new'] === at)),
      );

  function graphql({ query, variables }) {
    if (query.includes('viewer')) return { data: { viewer: { login } } };
    const [mutation] = /(un)?resolveReviewThread/.exec(query) ?? [];
    if (mutation) {
      if (!mock.mayResolve) return { data: { [mutation]: null }, errors: [{ type: 'FORBIDDEN', message: FORBIDDEN }] };
      mock.inline.find(({ id }) => `T_${String(id)}` === variables.threadId).resolved = !mutation.startsWith('un');
      return { data: { [mutation]: { thread: { id: variables.threadId } } } };
    }
    const threads = mock.inline.filter(({ in_reply_to_id }) => !in_reply_to_id);
    const end = Number(variables.after) + Number(/reviewThreads\(first: (\d+)/.exec(query)[1]);
    const nodes = threads.slice(Number(variables.after), end).map(({ id, node_id, resolved = false }) => ({
      id: `T_${String(id)}`,
      isResolved: resolved,
      comments: { nodes: [{ id: node_id }] },
    }));
    const pageInfo = { hasNextPage: end < threads.length, endCursor: String(end) };
    return { data: { repository: { pullRequest: { reviewThreads: { nodes, pageInfo } } } } };
  }

  function answer(route, body, url) {
    if (body?.body?.length > 65_536) return [422, { message: 'Body is too long' }];
    const [, kind, id] = /^PATCH \/(issues|pulls)\/comments\/(\d+)$/.exec(route) ?? [];
    const edited = (kind === 'issues' ? mock.comments : mock.inline).find((comment) => comment.id === Number(id));
    if (edited) return edited.user.login === login ? [200, Object.assign(edited, body)] : [403, { message: FORBIDDEN }];
    if (/^GET \/commits\/\w+\/pulls$/.test(route))
      return route.includes(head()) ? page([{ number: 7, state: 'open' }], url) : [422, { message: 'No commit found' }];
    switch (route) {
      case 'GET /user':
        return login.endsWith('[bot]') ? [403, { message: FORBIDDEN }] : [200, { login }];
      case 'POST /graphql':
        return [200, graphql(body)];
      case 'GET /pulls/7':
        return [200, { number: 7, html_url: URL, head: { sha: head() } }];
      case 'GET /pulls/7/files':
        return page([...mock.filler.map((filename) => ({ filename })), ...changedFiles(repo).map(fileOf)], url);
      case 'GET /pulls/7/comments':
        return page(mock.inline, url);
      case 'GET /issues/7/comments':
        return page(mock.comments, url);
      case 'POST /issues/7/comments':
        return [201, add(mock.comments, body)];
      case 'POST /pulls/7/comments':
        return body.commit_id && isInDiff(body) ? [201, add(mock.inline, body)] : INVALID;
      case 'POST /pulls/7/reviews':
        if (!body.body || !body.comments.every(isInDiff)) return INVALID;
        for (const comment of body.comments) add(mock.inline, comment);
        return [200, add(mock.reviews, body)];
      default:
        return [404, { message: 'Not Found' }];
    }
  }

  const GITHUB_API_URL = await serveMock(mock, {
    prefixes: ['/repos/acme/shop'],
    unauthorized: { message: 'Bad credentials' },
    answer,
  });
  return Object.assign(mock, { add, env: { GITHUB_API_URL, GITHUB_TOKEN: TOKEN, GITHUB_REPOSITORY: 'acme/shop' } });
}

function fileOf({ path, oldPath, patch }) {
  return { filename: path, patch, ...(oldPath !== path && { previous_filename: oldPath }) };
}
