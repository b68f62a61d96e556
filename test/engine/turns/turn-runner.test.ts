import { expect, test } from 'vitest';
import { holdCouncil, injection } from '../../support/council.ts';
import { createRepo } from '../../support/repo.ts';
import { opinion } from '../../support/seats.ts';

const council = (gemini, options) => holdCouncil({ gemini, codex: { opinion: opinion() }, claude: {} }, options);
const failuresOf = (state) => state.turns.flatMap(({ failure }) => failure?.kind ?? []);

test('an invalid answer is asked for once more, in the same conversation, without the subject', async () => {
  const { seatRegistry, state } = await council({ opinion: [{ summary: 'No scores.' }, opinion()] });
  const [first, second] = seatRegistry.callsTo('gemini');
  expect(second.conversation).toBe(first.conversation);
  expect(second.prompt).toContain('`scores` lacks security');
  expect(second.prompt).not.toContain('db.query');
  expect(state.decision.outcome).toBe('pass');
});

test('after a second invalid answer the seat has failed, and both replies are kept', async () => {
  const { seatRegistry, state } = await council({ opinion: ['garbage', 'more garbage'] });
  expect(seatRegistry.callsTo('gemini')).toHaveLength(2);
  expect(state.turns.filter(({ failure }) => failure).map(({ raw }) => raw)).toEqual(['garbage', 'more garbage']);
  expect(state.decision.outcome).toBe('inconclusive');
});

test('a quota error is never retried', async () => {
  const { seatRegistry, state } = await council({ opinion: [{ $fail: 'quota' }, opinion()] });
  expect(seatRegistry.callsTo('gemini')).toHaveLength(1);
  expect(state.decision.outcome).toBe('inconclusive');
});

test('a lost conversation is replayed into a new one', async () => {
  const { seatRegistry } = await council({
    opinion: opinion([injection()]),
    rebuttal: [{ $fail: 'crashed' }, { summary: 'Back.' }],
  });
  const [asked, lost, replayed] = seatRegistry.callsTo('gemini');
  expect(lost.conversation).toBe(asked.conversation);
  expect(lost.prompt).not.toContain(asked.prompt);
  expect(replayed.conversation).not.toBe(asked.conversation);
  for (const part of [asked.prompt, 'SQL injection through id', lost.prompt]) expect(replayed.prompt).toContain(part);
});

test('a seat without memory gets the transcript with each turn', async () => {
  const { seatRegistry } = await council({ opinion: opinion([injection()]), traits: { remembers: false } });
  const [asked, rebuttal] = seatRegistry.callsTo('gemini');
  expect(rebuttal.prompt).toContain(asked.prompt);
});

test('a silent seat stalls, and one that chatters for ever times out', async () => {
  const chatter = ({ onProgress, signal }) => {
    const timer = setInterval(() => onProgress({ type: 'activity', activity: 'thinking' }), 5);
    signal.addEventListener('abort', () => clearInterval(timer));
    return { $hang: true };
  };
  const { state } = await holdCouncil(
    { gemini: { opinion: { $hang: true } }, codex: { opinion: chatter }, claude: {} },
    { flags: { timeout: 0.6, idle_timeout: 0.3 } },
  );
  expect(failuresOf(state)).toEqual(['stalled', 'timeout']);
  expect(state.decision.outcome).toBe('inconclusive');
});

test('a spent token budget stops further turns, and what was found still counts', async () => {
  const { seatRegistry, state } = await council({ opinion: opinion([injection()]) }, { flags: { max_tokens: 200 } });
  expect(seatRegistry.calls.map(({ stage }) => stage)).toEqual(['opinion', 'opinion']);
  expect(state.turns.at(-1).failure.detail).toContain('240 tokens of the 200');
  expect(state.decision.outcome).toBe('fail');
});

test('a secret that a seat repeats is masked before it is kept', async () => {
  const token = `ghp_${'aB3dE5gH7j'.repeat(4).slice(0, 36)}`;
  const { session } = await council({ opinion: { ...opinion(), summary: `I saw\n${token} in a file.` } });
  expect(JSON.stringify(session.run.events)).toContain('in a file.');
  expect(JSON.stringify(session.run.events)).not.toContain(token);
});

test('an excerpt of an unchanged file holds no secret', async () => {
  const token = `ghp_${'Zy9Xw8Vu7T'.repeat(4).slice(0, 36)}`;
  const quote = 'export const retries = readSetting("retries");';
  const repo = createRepo({ 'lib/settings.js': `export const token = "${token}";\n${quote}\n` }).write({
    'a.js': 'run();\n',
  });
  const { session, state } = await council(
    { opinion: opinion([injection({ path: 'settings.js', line: 2, quote })]) },
    { repo },
  );
  expect(state.findings[0].evidence.excerpt[0].text).toContain('export const token');
  expect(JSON.stringify(session.run.events)).not.toContain(token);
});
