import { setTimeout as sleep } from 'node:timers/promises';
import { Octokit } from '@octokit/rest';
import { execa } from 'execa';
import { EnvHttpProxyAgent, fetch, type RequestInit } from 'undici';
import { CouncilError } from '../common/errors.ts';
import { isLocal } from '../seats/http/send.ts';
import { apiUrl, serverHost } from './environment.ts';
import { rateLimitWait, statusOf } from './errors.ts';

const REQUEST_LIMIT_MS = 30_000;
const LONGEST_WAIT_MS = 120_000;
const MOST_RETRIES = 2;

/** A client whose every request has a deadline, and which sits out a short rate limit. */
export async function connect(onWait: (seconds: number) => void): Promise<Octokit> {
  const baseUrl = apiUrl();
  const dispatcher = isLocal(baseUrl) ? undefined : new EnvHttpProxyAgent();
  const send = (url: string, init: RequestInit): unknown =>
    fetch(url, { ...init, dispatcher, signal: AbortSignal.timeout(REQUEST_LIMIT_MS) });
  const quiet = (): void => {};
  const log = { debug: quiet, info: quiet, warn: quiet, error: quiet };
  const github = new Octokit({ auth: await findToken(), baseUrl, log, request: { fetch: send } });

  github.hook.wrap('request', async (request, options) => {
    for (let retries = 0; ; retries++) {
      try {
        return await request(options);
      } catch (error) {
        // A POST that broke off may have arrived, and would then be posted twice.
        const canRepeat = options.method !== 'POST' && (statusOf(error) ?? 0) >= 500;
        const wait = rateLimitWait(error) ?? (canRepeat ? 500 : null);
        if (wait === null || wait > LONGEST_WAIT_MS || retries === MOST_RETRIES) throw error;
        onWait(Math.ceil(wait / 1000));
        await sleep(wait);
      }
    }
  });
  return github;
}

/** The login that comments will bear. Only GraphQL tells an app's token, such as a workflow's, its own name. */
export async function whoPosts(github: Octokit): Promise<string> {
  try {
    return (await github.users.getAuthenticated()).data.login;
  } catch (error) {
    if (statusOf(error) !== 403 || rateLimitWait(error) !== null) throw error;
  }
  try {
    const { viewer } = await github.graphql<{ viewer: { login: string } }>('{ viewer { login } }');
    return `${viewer.login.replace(/\[bot\]$/, '')}[bot]`;
  } catch (error) {
    if (![403, 404].includes(statusOf(error) ?? 0) || rateLimitWait(error) !== null) throw error;
    return 'github-actions[bot]';
  }
}

async function findToken(): Promise<string> {
  const given = process.env.GH_TOKEN?.trim() || process.env.GITHUB_TOKEN?.trim();
  if (given) return given;
  const options = { stdin: 'ignore', timeout: REQUEST_LIMIT_MS, reject: false } as const;
  const { failed, stdout } = await execa('gh', ['auth', 'token', '--hostname', serverHost()], options);
  if (!failed && stdout.trim()) return stdout.trim();
  throw new CouncilError(
    'There is no GitHub token to post with.',
    'Set GITHUB_TOKEN to one that may write to pull requests, or run `gh auth login`.',
  );
}
