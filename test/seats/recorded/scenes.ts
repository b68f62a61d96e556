// What each CLI was recorded doing, and what its adapter must make of it. A scene has one process.
// test/vendors/recorded.test.ts plays them with the real CLIs, and replay.test.ts from the transcripts beside this file.
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { askSeat, openConversation } from '../../support/seat-contract.ts';

const TRANSCRIPT = fileURLToPath(new URL('../../support/transcript.mjs', import.meta.url));
const DONE = { answer: '{"summary":"Ünïcode 日本語."}' };
const MODELS = { codex: 'gpt-6.2-sol', claude: 'claude-sonnet-5-6', gemini: 'gemini-2.5-pro' };
const LISTS = {
  codex: ['gpt-6.3-astra', 'gpt-6.2-sol'],
  claude: ['opus', 'sonnet'],
  gemini: ['gemini-3.1-pro-preview-customtools', 'gemini-3.8-flash'],
};

export function transcriptCommand(name, folder, ...cli) {
  return [process.execPath, TRANSCRIPT, fileURLToPath(new URL(`${name}.jsonl`, import.meta.url)), folder, ...cli, '--'];
}

function turns(vendor) {
  return {
    steps: [{ fault: 'cut' }, { say: 'Let me look.', read: 'README.md' }, DONE, DONE, { fault: 'quota' }],
    async play(seat, folder) {
      const conversation = openConversation(seat, { folder, model: MODELS[vendor] });
      const first = await askSeat(seat, { conversation });
      const shown = first.progress
        .filter(({ type }) => type === 'text' || type === 'reset')
        .reduce((text, step) => (step.type === 'reset' ? '' : text + step.text), '');
      expect([first.failure, first.text, shown]).toEqual([undefined, DONE.answer, DONE.answer]);
      expect(first.progress.map(({ text }) => text).join('')).toMatch(/This answer.*Let me look/);
      expect(first.progress).toContainEqual({ type: 'step', text: expect.stringContaining('README.md') });
      expect(await askSeat(seat, { conversation })).toMatchObject({
        text: DONE.answer,
        usage: { input: 100, cached: 40, output: 20 },
        model: MODELS[vendor],
        payer: expect.stringMatching(/_API_KEY$/),
      });
      expect((await askSeat(seat, { conversation })).failure.kind).toBe('quota');
    },
  };
}

function models(vendor) {
  return {
    async play(seat) {
      await seat.findModels();
      expect(seat.models.slice(0, 2)).toEqual(LISTS[vendor]);
    },
  };
}

function refusal(kind, words, more = {}) {
  return {
    ...more,
    async play(seat, folder) {
      const { failure } = await askSeat(seat, { folder });
      expect(failure.kind).toBe(kind);
      expect(`${failure.detail} ${failure.remedy}`).toMatch(words);
    },
  };
}

/** By a name that begins with the vendor's. `steps` is the model's script, and `login` is Gemini's chosen method. */
export const SCENES = {
  ...Object.fromEntries(
    Object.keys(MODELS).flatMap((vendor) => [
      [`${vendor}-turns`, turns(vendor)],
      [`${vendor}-models`, models(vendor)],
    ]),
  ),
  'codex-model-refused': refusal('model_unknown', /not supported/, { steps: [{ fault: 'model_refused' }] }),
  'gemini-individual': refusal('logged_out', /individual accounts.*your GEMINI_API_KEY.*Use Gemini API Key/, {
    login: 'oauth-personal',
  }),
  // From Claude 2.1.221, which is not among the installed CLIs.
  'claude-too-old': refusal('not_installed', /unknown option.*npm install/, { isFrozen: true }),
};
