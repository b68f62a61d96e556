import { CouncilError, EXIT, messageOf } from '../common/errors.ts';
import { oneLine } from '../common/text.ts';

/** What Octokit throws. It gives a broken connection the status 500. */
interface RequestError extends Error {
  status: number;
  response?: { headers: Record<string, string | undefined> };
}

const AGAIN = 'The review is kept: run `council post` again later. Nothing is posted twice.';

export function statusOf(error: unknown): number | null {
  return isRequestError(error) ? error.status : null;
}

/** How many milliseconds GitHub wants before the next request. Null when the error is no rate limit. */
export function rateLimitWait(error: unknown): number | null {
  if (!isRequestError(error) || ![403, 429].includes(error.status)) return null;
  const headers = error.response?.headers ?? {};
  const after = Number(headers['retry-after']);
  if (after >= 0) return after * 1000;
  const reset = Number(headers['x-ratelimit-reset']) * 1000;
  if (headers['x-ratelimit-remaining'] === '0' && reset > 0) return Math.max(0, reset + 1000 - Date.now());
  return error.status === 429 || /rate limit/i.test(error.message) ? 60_000 : null;
}

/** Whether the token may not do this, as a fork's may not write. */
export function isForbidden(error: unknown): boolean {
  return statusOf(error) === 403 && rateLimitWait(error) === null;
}

/** Gives a failed request its cause and remedy, and leaves any other error as it is. */
export function explain(error: unknown): unknown {
  if (!isRequestError(error)) return error;
  const said = oneLine(messageOf(error), 300);
  const wait = rateLimitWait(error);
  if (wait !== null) {
    const until = new Date(Date.now() + wait).toISOString().slice(11, 16);
    return new CouncilError(`GitHub's rate limit holds until ${until} UTC.`, AGAIN, EXIT.inconclusive);
  }
  switch (error.status) {
    case 401:
      return new CouncilError(`GitHub rejected the token: ${said}`, 'Set GITHUB_TOKEN anew, or run `gh auth login`.');
    case 403:
      return new CouncilError(`GitHub refused: ${said}`, 'The token needs the permission `pull-requests: write`.');
    case 404:
      return new CouncilError(
        'GitHub has no such repository or pull request, or the token cannot see it.',
        'Check --repo and --pr, and what the token may read.',
      );
    default:
      return new CouncilError(`The request to GitHub failed: ${said}`, AGAIN, EXIT.inconclusive);
  }
}

function isRequestError(error: unknown): error is RequestError {
  return error instanceof Error && error.name === 'HttpError';
}
