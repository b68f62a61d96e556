import { expect, test } from 'vitest';
import { TOKEN } from '../../support/subject.ts';
import { answer, planFolder, verify } from './support.ts';

const able = { default: answer() };
const seats = { gemini: able, codex: able, other: able, claude: able };
const project = { 'council.config.yaml': 'peer_review: { provider: codex }\n' };
const user = { '.git/config.json': JSON.stringify({ peer_review: { provider: 'other' } }) };

test.each([
  ['the flag', { ...project, ...user }, { peer: 'claude:sonnet' }, ['claude', 'sonnet', 'flag', 'cross_family']],
  ["the project's file", { ...project, ...user }, {}, ['codex', null, 'project', 'cross_vendor']],
  ["the user's settings", user, {}, ['other', null, 'user', 'cross_vendor']],
  ['another vendor', {}, { author: 'gemini' }, ['codex', null, 'other_vendor', 'cross_vendor']],
  ['Sonnet for Opus', {}, { detected: ['claude'] }, ['claude', 'sonnet', 'author_family', 'cross_family']],
  [
    'Opus for Sonnet',
    {},
    { detected: ['claude'], author: 'claude:sonnet' },
    ['claude', 'opus', 'author_family', 'cross_family'],
  ],
  [
    'Sonnet for a full name of Opus',
    {},
    { detected: ['claude'], author: 'claude:claude-opus-4-6' },
    ['claude', 'sonnet', 'author_family', 'cross_family'],
  ],
  [
    "the author's model",
    {},
    { detected: ['codex'], author: 'codex:big' },
    ['codex', 'big', 'author_model', 'same_model'],
  ],
  [
    "a flag that names the author's model",
    {},
    { peer: 'claude:claude-opus-4-6' },
    ['claude', 'claude-opus-4-6', 'flag', 'same_model'],
  ],
  [
    'a sibling of an unknown model',
    {},
    { detected: ['claude'], author: null },
    ['claude', 'sonnet', 'author_family', 'same_model'],
  ],
])('the peer comes from %s', async (_step, files, options, [seat, model, step, mode]) => {
  const { result, seatRegistry } = await verify(seats, { folder: planFolder(files), ...options });
  expect(seatRegistry.calls.map((call) => [call.seat, call.options.model, call.options.access])).toEqual([
    [seat, model, 'read'],
  ]);
  expect(result).toMatchObject({
    peer_review_provider: seat,
    peer_review_provider_source_layer: step,
    peer_review_mode: mode,
    independence: mode,
  });
  expect(result.reasons.some((reason) => reason.startsWith('Warning'))).toBe(mode === 'same_model');
});

test('a detected peer that is logged out gives way to a vendor other than the author', async () => {
  const { result } = await verify({ ...seats, gemini: { default: { $fail: 'logged_out' } } }, { author: 'codex' });
  expect(result).toMatchObject({ verdict: 'PASS', peer_review_provider: 'other', peer_review_mode: 'cross_vendor' });
});

test('a named peer is never replaced', async () => {
  const { result, seatRegistry } = await verify(
    { ...seats, gemini: { default: { $fail: 'logged_out' } } },
    { peer: 'gemini' },
  );
  expect(result.verdict).toBe('INCONCLUSIVE');
  expect(seatRegistry.calls.map(({ seat }) => seat)).toEqual(['gemini']);
});

test('every peer gets the same brief', async () => {
  const briefs = [];
  for (const peer of ['codex', 'claude:sonnet'])
    briefs.push((await verify(seats, { peer })).seatRegistry.calls[0].prompt);
  expect(new Set(briefs.map((brief) => brief.replace(/untrusted-\w+/g, ''))).size).toBe(1);
});

test('the intent is masked, given as data, stored as the request, and kept by the next iteration', async () => {
  const series = { folder: planFolder(), task: 'T-1' };
  const first = await verify(seats, { ...series, intent: `Lose no order. Log in with ${TOKEN}` });
  const second = await verify(seats, series);
  for (const { result, seatRegistry } of [first, second]) {
    const [{ prompt }] = seatRegistry.calls;
    expect(prompt).toMatch(/Hold the work against.*\n<untrusted-\w+>\nLose no order/);
    expect(result.request).toMatch(/^Lose no order/);
    expect(prompt + result.request).not.toContain(TOKEN);
  }
  expect((await verify(seats)).seatRegistry.calls[0].prompt).not.toContain('meant to do');
});

test('a part of a change is no iteration of the whole', async () => {
  const patch = '--- /dev/null\n+++ b/lib/a.js\n@@ -0,0 +1 @@\n+a\n';
  const series = { folder: planFolder({ 'change.patch': patch }), task: 'T-1' };
  const selection = { kind: 'patch', path: 'change.patch' };
  await verify(seats, { ...series, selection });
  const { state } = await verify(seats, { ...series, selection: { ...selection, only: ['lib'] } });
  expect(state).toMatchObject({ lineage: null, rules: { workflow: { stage: 'review, only lib', iteration: 1 } } });
});
