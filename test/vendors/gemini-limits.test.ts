import { expect, onTestFinished, test } from 'vitest';
import { councilJson } from '../support/cli.ts';
import { mockVendors } from './clis.ts';
import { ANSWERS, createChange, stageOf } from './review.ts';

async function convene(gemini) {
  const mocks = await mockVendors({ gemini });
  onTestFinished(() => mocks.close());
  const flags = ['--mode', 'ci', '--members', 'gemini', '--chairman', 'gemini:flash'];
  return councilJson(flags, { cwd: createChange().root, env: mocks.env });
}

const answer = (request) => ({ answer: JSON.stringify(ANSWERS[stageOf(request)]) });

test('a quota that resets after a second is waited for', async () => {
  let asked = 0;
  const { json, stderr } = await convene((request) => (asked++ === 0 ? { fault: 'short_reset' } : answer(request)));
  expect(stderr).toContain('Gemini (retrying in 1s)');
  expect(json.outcome).toBe('fail');
});

test('a key with no quota for Pro goes on with Flash', async () => {
  const { json } = await convene((request) =>
    request.model.includes('pro') ? { fault: 'no_allowance' } : answer(request),
  );
  expect(json.notices.join()).toMatch(/flash\S* takes over.*limit: 0/);
  expect(json.outcome).toBe('fail');
});
