import type { Octokit } from '@octokit/rest';
import { count } from '../../common/text.ts';
import { orNull } from '../errors.ts';
import type { Pull, ThreadDraft } from '../host.ts';
import { whoPosts } from './client.ts';

type Address = { owner: string; repo: string; pull_number: number };

interface ThreadNode {
  id: string;
  isResolved: boolean;
  comments: { nodes: { id: string }[] };
}

interface ThreadPage {
  repository: {
    pullRequest: { reviewThreads: { nodes: ThreadNode[]; pageInfo: { hasNextPage: boolean; endCursor: string } } };
  };
}

// REST knows comments only. A thread, and whether it is resolved, is to be had from GraphQL alone.
const THREADS = `query ($owner: String!, $repo: String!, $pull_number: Int!, $after: String) {
  repository(owner: $owner, name: $repo) {
    pullRequest(number: $pull_number) {
      reviewThreads(first: 100, after: $after) {
        nodes { id isResolved comments(first: 1) { nodes { id } } }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
}`;

export async function openPull(client: Octokit, address: Address): Promise<Pull> {
  const { owner, repo, pull_number: issue_number } = address;
  const { data } = await client.pulls.get(address);
  const login = await whoPosts(client);
  const pages = { ...address, per_page: 100 };
  return {
    head: data.head.sha,
    url: data.html_url,
    blobsUrl: data.html_url.replace(/pull\/\d+$/, 'blob'),
    async files() {
      const files = await client.paginate(client.pulls.listFiles, pages);
      return files.map(({ filename: path, previous_filename: oldPath = path, patch = '' }) => ({
        path,
        oldPath,
        patch,
      }));
    },
    async ownComments() {
      const comments = await client.paginate(client.issues.listComments, { owner, repo, issue_number, per_page: 100 });
      return comments.flatMap(({ id, user, body = '', html_url: url }) =>
        user?.login === login ? { id, body, url } : [],
      );
    },
    addComment: async (body) => (await client.issues.createComment({ owner, repo, issue_number, body })).data.html_url,
    async editComment({ id }, body) {
      await client.issues.updateComment({ owner, repo, comment_id: id, body });
    },
    async ownThreads() {
      const comments = await client.paginate(client.pulls.listReviewComments, pages);
      const own = comments.filter(({ user, in_reply_to_id }) => user?.login === login && !in_reply_to_id);
      const threads = own.length > 0 ? await orNull(listThreads(client, address), 403, 404) : null;
      return own.map(({ id, node_id, path, body, html_url: url }) => {
        const thread = threads?.find(({ comments }) => comments.nodes[0]?.id === node_id);
        return { id, body, url, path, threadId: thread?.id ?? null, resolved: thread?.isResolved ?? false };
      });
    },
    addThreads: (drafts) => sendReview(client, { ...address, commit_id: data.head.sha }, drafts),
    async editThread({ id }, body) {
      await client.pulls.updateReviewComment({ owner, repo, comment_id: id, body });
    },
    async setResolved({ threadId }, resolved) {
      const name = resolved ? 'resolveReviewThread' : 'unresolveReviewThread';
      const mutation = `mutation ($threadId: ID!) { ${name}(input: { threadId: $threadId }) { thread { id } } }`;
      return threadId !== null && (await orNull(client.graphql(mutation, { threadId }), 403)) !== null;
    },
  };
}

async function listThreads(client: Octokit, address: Address, after: string | null = null): Promise<ThreadNode[]> {
  const { repository } = await client.graphql<ThreadPage>(THREADS, { ...address, after });
  const { nodes, pageInfo } = repository.pullRequest.reviewThreads;
  return pageInfo.hasNextPage ? [...nodes, ...(await listThreads(client, address, pageInfo.endCursor))] : nodes;
}

/** One review, so one notification. A single line that GitHub will not take fails it whole; then each goes alone. */
async function sendReview(
  client: Octokit,
  target: Address & { commit_id: string },
  drafts: ThreadDraft[],
): Promise<ThreadDraft[]> {
  const body = `council has ${count(drafts.length, 'new finding')}. Its summary comment has the whole review.`;
  const comments = drafts.map(commentOf);
  if (await orNull(client.pulls.createReview({ ...target, event: 'COMMENT', body, comments }), 422)) return drafts;
  const taken = [];
  for (const draft of drafts)
    if (await orNull(client.pulls.createReviewComment({ ...target, ...commentOf(draft) }), 422)) taken.push(draft);
  return taken;
}

function commentOf(draft: ThreadDraft): { path: string; body: string; line: number; side: 'LEFT' | 'RIGHT' } {
  const { path, body, first, last } = draft;
  const side = draft.side === 'old' ? 'LEFT' : 'RIGHT';
  return { path, body, side, line: last, ...(first < last && { start_line: first, start_side: side }) };
}
