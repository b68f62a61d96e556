import * as z from 'zod';
import { orNull } from '../errors.ts';
import type { CodeHost } from '../host.ts';
import { findToken, serverOf } from '../http.ts';
import { createClient } from './client.ts';
import { openMergeRequest } from './merge-request.ts';

const listed = z.object({ iid: z.number(), state: z.string() });

export const gitlab: CodeHost = {
  name: 'GitLab',
  noun: 'merge request',
  sign: '!',
  // Groups nest, and a project also goes by its number.
  repoPattern: /^(\d+|\w[\w.-]*(\/\w[\w.-]*)+)$/,
  remedies: {
    token:
      "Set GITLAB_TOKEN to an access token with the scope `api`, or run `glab auth login`. A job's own token cannot comment.",
    comment: 'The token needs the scope `api`, and the role Reporter or higher.',
    resolve: 'GitLab resolves a thread only for the role Developer or higher.',
  },
  server: () => serverOf(apiUrl(), 'GITLAB_HOST'),
  // A fork's pipeline runs in the fork, and its merge request is in the parent.
  repoInCi: () => process.env.CI_MERGE_REQUEST_PROJECT_PATH || process.env.CI_PROJECT_PATH,
  pullInCi: () => Number(process.env.CI_MERGE_REQUEST_IID) || undefined,
  // The thread stands on the last line.
  suggestionFence: ({ first, last }) => `suggestion:-${last - first}+0`,
  // Some versions find quick actions and `>>>` quotes with patterns that misread a long fence.
  disarm: (body) => body.replace(/^(?=\/[a-z_]+(\s|$)|>>>\s*$)/gim, '\u200b'),
  async connect(repo, onWait) {
    const args = ['config', 'get', 'token', '--host', gitlab.server()];
    const client = createClient(apiUrl(), await findToken(gitlab, ['GITLAB_TOKEN'], 'glab', args), onWait);
    const project = `/projects/${encodeURIComponent(repo)}`;
    return {
      async pullsWith(commit) {
        // 404: the commit has not been pushed.
        const requests = await orNull(
          client.list(`${project}/repository/commits/${commit}/merge_requests`, listed),
          404,
        );
        return (requests ?? []).filter(({ state }) => state === 'opened').map(({ iid }) => iid);
      },
      pull: (iid) => openMergeRequest(client, `${project}/merge_requests/${iid}`),
    };
  },
};

function apiUrl(): string {
  const { CI_API_V4_URL: inCi, GITLAB_HOST: named } = process.env;
  const server = named?.replace(/\/$/, '') || 'gitlab.com';
  return inCi || `${server.includes('://') ? '' : 'https://'}${server}/api/v4`;
}
