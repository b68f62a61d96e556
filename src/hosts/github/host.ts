import { readFileSync } from 'node:fs';
import * as z from 'zod';
import { CouncilError, messageOf } from '../../common/errors.ts';
import { oneLine } from '../../common/text.ts';
import { orNull } from '../errors.ts';
import type { CodeHost } from '../host.ts';
import { findToken, serverOf } from '../http.ts';
import { createClient } from './client.ts';
import { openPull } from './pull.ts';

const numbered = z.object({ number: z.number() });
// An issue is a pull request when it has that key, as in the event for a comment on one.
const eventSchema = z.object({
  pull_request: numbered.optional(),
  issue: numbered.extend({ pull_request: z.unknown().optional() }).optional(),
});

export const github: CodeHost = {
  name: 'GitHub',
  noun: 'pull request',
  sign: '#',
  repoPattern: /^[\w-]+\/(?!\.+$)[\w.-]+$/,
  remedies: {
    token: 'Set GITHUB_TOKEN to one that may write to pull requests, or run `gh auth login`.',
    comment: 'The token needs the permission `pull-requests: write`.',
    resolve: 'GitHub resolves a thread only for a token with `contents: write`.',
  },
  server: () => serverOf(apiUrl(), 'GITHUB_API_URL').replace(/^api\./, ''),
  repoInCi: () => process.env.GITHUB_REPOSITORY,
  pullInCi,
  suggestionFence: () => 'suggestion',
  disarm: (body) => body,
  async connect(name, onWait) {
    const args = ['auth', 'token', '--hostname', github.server()];
    const client = createClient(apiUrl(), await findToken(github, ['GH_TOKEN', 'GITHUB_TOKEN'], 'gh', args), onWait);
    const [owner = '', repo = ''] = name.split('/');
    return {
      async pullsWith(commit_sha) {
        const listing = client.paginate(client.repos.listPullRequestsAssociatedWithCommit, { owner, repo, commit_sha });
        // 422: the commit has not been pushed.
        return ((await orNull(listing, 422)) ?? []).filter(({ state }) => state === 'open').map(({ number }) => number);
      },
      pull: (pull_number) => openPull(client, { owner, repo, pull_number }),
    };
  },
};

function apiUrl(): string {
  return process.env.GITHUB_API_URL?.replace(/\/$/, '') || 'https://api.github.com';
}

function pullInCi(): number | undefined {
  const file = process.env.GITHUB_EVENT_PATH;
  if (!file) return undefined;
  try {
    const { pull_request, issue } = eventSchema.parse(JSON.parse(readFileSync(file, 'utf8')));
    return pull_request?.number ?? (issue?.pull_request ? issue.number : undefined);
  } catch (error) {
    throw new CouncilError(`Cannot read GITHUB_EVENT_PATH: ${oneLine(messageOf(error), 200)}`, 'Use --pr NUMBER.');
  }
}
