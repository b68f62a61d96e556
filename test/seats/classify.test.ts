import { expect, test } from 'vitest';
import { classifyFailure } from '../../src/seats/classify.ts';

test.each([
  [429, 'You exceeded your current quota, please check your plan', 'quota'],
  [429, "Quota exceeded for quota metric 'Requests per minute'", 'rate_limit'],
  [429, '', 'rate_limit'],
  [400, 'API key not valid. Please pass a valid API key.', 'logged_out'],
  [400, 'Your credit balance is too low', 'quota'],
  [400, "This model's maximum context length is 8192 tokens", 'too_long'],
  [500, 'models/nothing is not found for API version v1beta', 'model_unknown'],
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
  expect(resetOf('Try again later.')).toBeUndefined();
});
