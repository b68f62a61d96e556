import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { EnvHttpProxyAgent, fetch, type RequestInit, type Response } from 'undici';
import { CouncilError } from '../common/errors.ts';
import { isLocal } from '../seats/http/send.ts';
import { rateLimitWait, statusOf } from './errors.ts';
import type { CodeHost, OnWait } from './host.ts';

const REQUEST_LIMIT_MS = 30_000;
const LONGEST_WAIT_MS = 120_000;
const MOST_RETRIES = 2;

/** A fetch that has a deadline and goes through the user's proxy. */
export function fetchFor(baseUrl: string): (url: string, init: RequestInit) => Promise<Response> {
  const dispatcher = isLocal(baseUrl) ? undefined : new EnvHttpProxyAgent();
  return (url, init) => fetch(url, { ...init, dispatcher, signal: AbortSignal.timeout(REQUEST_LIMIT_MS) });
}

/** Sits out a short rate limit. After a server's error it repeats only what cannot create something twice. */
export async function withRetries<T>(request: () => T | Promise<T>, creates: boolean, onWait: OnWait): Promise<T> {
  for (let retries = 0; ; retries++) {
    try {
      return await request();
    } catch (error) {
      const wait = rateLimitWait(error) ?? (!creates && (statusOf(error) ?? 0) >= 500 ? 500 : null);
      if (wait === null || wait > LONGEST_WAIT_MS || retries === MOST_RETRIES) throw error;
      onWait(Math.ceil(wait / 1000));
      await sleep(wait);
    }
  }
}

/** The first of the variables that is set, else the login that the service's own CLI prints. */
export async function findToken(host: CodeHost, variables: string[], cli: string, args: string[]): Promise<string> {
  const given = variables.map((name) => process.env[name]?.trim()).find(Boolean);
  if (given) return given;
  const { failed, stdout } = await execa(cli, args, { stdin: 'ignore', timeout: REQUEST_LIMIT_MS, reject: false });
  if (!failed && stdout.trim()) return stdout.trim();
  throw new CouncilError(`There is no ${host.name} token to post with.`, host.remedies.token);
}

export function serverOf(apiUrl: string, variable: string): string {
  if (/^https?:\/\//i.test(apiUrl) && URL.canParse(apiUrl)) return new URL(apiUrl).hostname;
  throw new CouncilError(`${variable} holds no server's address.`, 'Write it as https://HOST, or unset it.');
}
