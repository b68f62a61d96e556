import { expect, test, vi } from 'vitest';
import { classifyFailure } from '../../src/seats/classify.ts';

test.each([
  [429, 'You exceeded your current quota, please check your plan', 'quota'],
  [429, "Quota exceeded for quota metric 'Requests per minute'", 'rate_limit'],
  [429, '', 'rate_limit'],
  [400, 'API key not valid. Please pass a valid API key.', 'logged_out'],
  [400, 'Your credit balance is too low', 'quota'],
  [400, "This model's maximum context length is 8192 tokens", 'too_long'],
  [500, 'models/nothing is not found for API version v1beta', 'model_unknown'],
  [400, 'The supported API model names are a or b, but you passed c.', 'model_unknown'],
  [404, 'Not found the model old or Permission denied', 'model_unknown'],
  [400, "The 'old' model is not supported when using Codex with a ChatGPT account.", 'model_unknown'],
  [400, 'The model `old` has been decommissioned', 'model_unknown'],
  [400, "'response_format' is not supported with this model", undefined],
  [
    429,
    'You exceeded your current quota.\n* Quota exceeded for metric: requests, limit: 0, model: pro',
    'model_unknown',
  ],
  [429, 'You exceeded your current quota.\n* Quota exceeded for metric: requests, limit: 10, model: pro', 'quota'],
  [500, 'Internal error', undefined],
  [null, 'Claude usage limit reached', 'quota'],
  [null, 'You have hit your rate limit', 'rate_limit'],
  [null, 'The quota module and the login form lack a rate limit; see line 429.', undefined],
])('%s "%s" is %s', (status, text, kind) => {
  expect(classifyFailure({ status, text })?.kind).toBe(kind);
});

test('a quota keeps its reset time', () => {
  const resetOf = (when) => classifyFailure({ text: `Quota exceeded. ${when}` }).resetsAt;
  expect(resetOf('It resets at 2027-01-03T09:00:00Z.')).toBe(Date.UTC(2027, 0, 3, 9));
  expect((resetOf('It will reset after 3h20m.') - Date.now()) / 60_000).toBeCloseTo(200, 0);
  vi.spyOn(Date, 'now').mockReturnValueOnce(0).mockReturnValueOnce(0);
  expect(resetOf('Please retry in 1.5s. It may take 2 days.')).toBe(1500);
  expect(classifyFailure({ status: 429, text: 'Please try again in 250ms.' }).resetsAt).toBe(250);
  expect(resetOf('Try again later.')).toBeUndefined();
});
