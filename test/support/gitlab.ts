// GitLab for one merge request of a real repository, after its REST documentation for notes, discussions and diffs.
import { changedFiles, pageOf, serveMock, TOKEN } from './code-host.ts';

const USER = { id: 1, username: 'project_5_bot' };
const INVALID = [400, { message: '400 Bad request - Note {:line_code=>["must be a valid line code"]}' }];
const FORBIDDEN = [403, { message: '403 Forbidden' }];

/**
 * Merge request 7 of acme/web/shop is `work` against main. Without `mayResolve` the token is a Reporter's, and without
 * `hasDiff` GitLab has not worked the diff out yet. Each of `inline` begins a thread.
 */
export async function mockGitLab(repo) {
  const mock = { comments: [], inline: [], filler: [], mayResolve: true, hasDiff: true };
  let lastId = 0;
  const add = (list, fields, username) => {
    list.push({ id: ++lastId, author: username ? { id: 2, username } : USER, system: false, ...fields });
    return list.at(-1);
  };
  const refs = () => {
    const [start_sha, head_sha] = repo.git('rev-parse', 'main', 'work').split('\n');
    return { base_sha: repo.git('merge-base', 'main', 'work'), start_sha, head_sha };
  };
  const notes = () => [...mock.comments, ...mock.inline].sort((a, b) => b.id - a.id);
  const discussionOf = (note) => ({ id: `d${note.id}`, individual_note: !note.position, notes: [note] });
  const page = (all, url) => {
    const { items, next, link } = pageOf(all, url, 20);
    return [200, items, { ...link, 'x-next-page': next }];
  };
  const isInDiff = (position) =>
    position.position_type === 'text' &&
    Object.entries(refs()).every(([name, sha]) => position[name] === sha) &&
    changedFiles(repo)
      .find(({ path, oldPath }) => path === position.new_path && oldPath === position.old_path)
      ?.hunks.flat()
      .some((row) => row.old === position.old_line && row.new === position.new_line);

  function answer(route, body, url) {
    const [, kind, id] = /^PUT \/7\/(notes|discussions)\/d?(\d+)$/.exec(route) ?? [];
    const note = notes().find((one) => one.id === Number(id));
    if (note && kind === 'notes') return note.author === USER ? [200, Object.assign(note, body)] : FORBIDDEN;
    if (note) return mock.mayResolve ? [200, discussionOf(Object.assign(note, body))] : FORBIDDEN;
    if (/^GET \/repository\/commits\/\w+\/merge_requests$/.test(route)) {
      const isPushed = route.includes(refs().head_sha);
      return isPushed ? page([{ iid: 7, state: 'opened' }], url) : [404, { message: '404 Commit Not Found' }];
    }
    switch (route) {
      case 'GET /user':
        return [200, USER];
      case 'GET /7': {
        const web_url = 'https://gitlab.invalid/acme/web/shop/-/merge_requests/7';
        return [200, { iid: 7, web_url, sha: refs().head_sha, diff_refs: mock.hasDiff ? refs() : null }];
      }
      case 'GET /7/diffs': {
        // As it did before version 18.
        if (url.searchParams.get('per_page') > 30) return [500, { message: '500 Internal Server Error' }];
        const files = [...mock.filler.map((path) => ({ path, oldPath: path, patch: '' })), ...changedFiles(repo)];
        return page(
          files.map(({ path, oldPath, patch }) => ({ new_path: path, old_path: oldPath, diff: patch && `${patch}\n` })),
          url,
        );
      }
      case 'GET /7/notes':
        return page(notes(), url);
      case 'GET /7/discussions':
        return page(notes().reverse().map(discussionOf), url);
      case 'POST /7/notes':
        return [201, add(mock.comments, { body: body.body.trimEnd() })];
      case 'POST /7/discussions':
        return isInDiff(body.position) ? [201, discussionOf(add(mock.inline, { ...body, resolved: false }))] : INVALID;
      default:
        return [404, { message: '404 Not found' }];
    }
  }

  const prefixes = ['/api/v4', '/projects/acme%2Fweb%2Fshop', /^\/merge_requests/];
  const url = await serveMock(mock, { prefixes, unauthorized: { message: '401 Unauthorized' }, answer });
  const env = { CI_API_V4_URL: `${url}/api/v4`, CI_MERGE_REQUEST_PROJECT_PATH: 'acme/web/shop', GITLAB_TOKEN: TOKEN };
  return Object.assign(mock, { add, url, env });
}
