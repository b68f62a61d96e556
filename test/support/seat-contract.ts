// What the engine relies on in every type of seat. Deadlines are the engine's, so `timeout` and `stalled` appear here as
// a silent seat that must stop when told to.
import { describe, expect, onTestFinished, test } from 'vitest';
import { tempFolder } from './repo.ts';

export const CONTRACT_SCHEMA = {
  type: 'object',
  properties: { summary: { type: 'string' } },
  required: ['summary'],
  additionalProperties: false,
};

/** The failure that each fault must become. */
const FAULTS = {
  not_installed: 'not_installed',
  logged_out: 'logged_out',
  quota: 'quota',
  rate_limit: 'rate_limit',
  model_unknown: 'model_unknown',
  too_long: 'too_long',
  server_error: 'crashed',
  cut: 'crashed',
};

/** One turn of a new conversation, or of the given one: its result, and the progress that came first. */
export async function askSeat(
  seat,
  { prompt = 'Review this.', conversation, signal, onProgress, turnSchema, ...options } = {},
) {
  const progress = [];
  const result = await (conversation ?? openConversation(seat, options)).ask({
    prompt,
    stage: 'opinion',
    schema: turnSchema,
    signal: signal ?? new AbortController().signal,
    onProgress(step) {
      progress.push(step);
      onProgress?.(step);
    },
  });
  return { ...result, progress };
}

export function openConversation(seat, options = {}) {
  return seat.open({ folder: tempFolder(), access: 'read', model: null, schema: CONTRACT_SCHEMA, ...options });
}

/**
 * `start(steps)` gives `{ seat, requests(), close?() }`: a seat whose model plays a step for each request, the last one
 * repeating, and the text of each request that reached the model. A step is one of
 *   { answer }            this text, in two or more pieces
 *   { fault: 'silent' }   takes the request and never answers
 *   { fault }             a key of FAULTS; `cut` breaks off halfway through an answer
 * `kinds` maps a fault to the failure kinds that this seat may report instead, where its protocol cannot tell.
 */
export function seatContract(name, start, { kinds = {} } = {}) {
  const answer = (summary) => ({ answer: JSON.stringify({ summary }) });
  async function sit(...steps) {
    const rig = await start(steps);
    onTestFinished(async () => {
      await rig.seat.close();
      await rig.close?.();
    });
    return rig;
  }
  const reached = (rig) => expect.poll(() => rig.requests().length, { timeout: 45_000 }).toBeGreaterThan(0);

  describe(`the ${name} seat keeps the contract`, () => {
    test('streams its answer, and an answer about quotas is an answer', async () => {
      const summary = 'Ünïcode 日本語: "quota exceeded" and 401 Unauthorized are both handled.';
      const rig = await sit(answer(summary));
      rig.seat.warm();
      const result = await askSeat(rig.seat, { prompt: 'Review marker-one.' });
      expect(result.failure).toBeUndefined();
      expect(JSON.parse(result.text)).toEqual({ summary });
      const streamed = result.progress
        .slice(result.progress.findLastIndex(({ type }) => type === 'reset') + 1)
        .filter(({ type }) => type === 'text');
      expect(streamed.length).toBeGreaterThan(1);
      expect(JSON.parse(streamed.map(({ text }) => text).join(''))).toEqual({ summary });
      expect(rig.requests().at(-1)).toContain('marker-one');
    });

    test('takes two turns, and recalls the first only if it says so', async () => {
      const rig = await sit(answer('first'), answer('second'));
      const conversation = openConversation(rig.seat);
      await askSeat(rig.seat, { conversation, prompt: 'Review marker-one.' });
      const second = await askSeat(rig.seat, { conversation, prompt: 'Review marker-two.' });
      expect(JSON.parse(second.text)).toEqual({ summary: 'second' });
      expect(rig.requests().at(-1)).toContain('marker-two');
      expect(rig.requests().at(-1).includes('marker-one')).toBe(rig.seat.remembers);
      await conversation.close();
    });

    test('a silent turn stops when it is aborted, and the seat can be asked again', async () => {
      const rig = await sit({ fault: 'silent' }, answer('again'));
      const controller = new AbortController();
      const turn = askSeat(rig.seat, { signal: controller.signal });
      await reached(rig);
      controller.abort();
      expect((await turn).failure?.kind).toBe('stopped');
      expect(JSON.parse((await askSeat(rig.seat)).text)).toEqual({ summary: 'again' });
    });

    test('a turn that is already aborted asks nothing', async () => {
      const rig = await sit(answer('unwanted'));
      expect((await askSeat(rig.seat, { signal: AbortSignal.abort() })).failure?.kind).toBe('stopped');
      expect(rig.requests()).toEqual([]);
    });

    test('closing ends a turn, and a later conversation starts afresh', async () => {
      const rig = await sit({ fault: 'silent' }, answer('afresh'));
      const turn = askSeat(rig.seat);
      await reached(rig);
      await rig.seat.close();
      expect((await turn).type).toBe('failure');
      expect(JSON.parse((await askSeat(rig.seat)).text)).toEqual({ summary: 'afresh' });
    });

    test('prose is passed on as it is, or refused as an invalid answer', async () => {
      const prose = 'Shall I look at the quota code too?';
      const result = await askSeat((await sit({ answer: prose })).seat);
      expect([prose, 'invalid_answer']).toContain(result.text ?? result.failure.kind);
    });

    test.each(Object.entries(FAULTS))('%s is reported as %s, with a cause and a remedy', async (fault, kind) => {
      const { failure } = await askSeat((await sit({ fault })).seat);
      expect([kinds[fault] ?? kind].flat()).toContain(failure?.kind);
      expect(failure.detail).toMatch(/^\S.*$/);
      expect(failure.remedy).toMatch(/\S/);
    });
  });
}
