import { CouncilError, EXIT, messageOf } from '../common/errors.ts';
import { oneLine } from '../common/text.ts';
import type { CodeHost } from './host.ts';

/** A failed request, in the shape that Octokit throws. A broken connection has the status 500. */
interface HttpError extends Error {
  status: number;
  response?: { headers: Record<string, string | undefined> };
}

export const POST_AGAIN = 'The review is kept: run `council post` again later. Nothing is posted twice.';

export function httpError(status: number, message: string, headers: Record<string, string> = {}): HttpError {
  return Object.assign(new Error(message), { name: 'HttpError', status, response: { headers } });
}

export function statusOf(error: unknown): number | null {
  return isHttpError(error) ? error.status : null;
}

/** How many milliseconds the service wants before the next request. Null when the error is no rate limit. */
export function rateLimitWait(error: unknown): number | null {
  if (!isHttpError(error) || ![403, 429].includes(error.status)) return null;
  const headers = error.response?.headers ?? {};
  const after = Number(headers['retry-after']);
  if (after >= 0) return after * 1000;
  const limit = (name: string): number => Number(headers[`x-ratelimit-${name}`] ?? headers[`ratelimit-${name}`]);
  if (limit('remaining') === 0 && limit('reset') > 0) return Math.max(0, (limit('reset') + 1) * 1000 - Date.now());
  return error.status === 429 || /rate limit/i.test(error.message) ? 60_000 : null;
}

/** Null in place of a failure with one of these statuses. A rate limit is still thrown. */
export async function orNull<T>(request: Promise<T>, ...statuses: number[]): Promise<T | null> {
  try {
    return await request;
  } catch (error) {
    if (statuses.includes(statusOf(error) ?? 0) && rateLimitWait(error) === null) return null;
    throw error;
  }
}

/** The token may not do this, as a fork's may not write. */
export class ForbiddenError extends CouncilError {}

/** Gives a failed request its cause and remedy, and leaves any other error as it is. */
export function explain(error: unknown, { name, noun, remedies }: CodeHost): unknown {
  if (!isHttpError(error)) return error;
  const said = oneLine(messageOf(error), 300);
  const wait = rateLimitWait(error);
  if (wait !== null) {
    const until = new Date(Date.now() + wait).toISOString().slice(11, 16);
    return new CouncilError(`${name}'s rate limit holds until ${until} UTC.`, POST_AGAIN, EXIT.inconclusive);
  }
  switch (error.status) {
    case 401:
      return new CouncilError(`${name} rejected the token: ${said}`, remedies.token);
    case 403:
      return new ForbiddenError(`${name} refused: ${said}`, remedies.comment);
    case 404:
      return new CouncilError(
        `${name} has no such repository or ${noun}, or the token cannot see it.`,
        'Check --repo and --pr, and what the token may read.',
      );
    default:
      return new CouncilError(`The request to ${name} failed: ${said}`, POST_AGAIN, EXIT.inconclusive);
  }
}

function isHttpError(error: unknown): error is HttpError {
  return error instanceof Error && error.name === 'HttpError';
}
