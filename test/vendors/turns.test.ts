import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createRepo } from '../support/repo.ts';
import { askSeat, CONTRACT_SCHEMA, openConversation } from '../support/seat-contract.ts';
import { VENDORS } from './clis.ts';
import { DONE, sitVendor } from './rig.ts';

const MODELS = { codex: 'gpt-6.2-sol', claude: 'claude-sonnet-5-6', gemini: 'gemini-2.5-pro' };

/** What a pane holds once the turn has ended. */
const shown = ({ progress }) =>
  progress.reduce((text, step) => (step.type === 'reset' ? '' : step.type === 'text' ? text + step.text : text), '');

describe.each(VENDORS)('%s', (vendor) => {
  test('reports each turn’s own tokens and the model that answered', async () => {
    const { seat, api } = await sitVendor(vendor, [DONE]);
    const conversation = openConversation(seat, { model: MODELS[vendor] });
    const [first, second] = [await askSeat(seat, { conversation }), await askSeat(seat, { conversation })];
    expect(first).toMatchObject({ usage: { input: 100, cached: 40, output: 20 }, model: MODELS[vendor] });
    expect(second.usage).toEqual({
      ...first.usage,
      cost: vendor === 'claude' ? expect.closeTo(first.usage.cost, 6) : null,
    });
    expect(first.usage.cost > 0).toBe(vendor === 'claude');
    expect(api.requests.map(({ model }) => model)).toEqual([MODELS[vendor], MODELS[vendor]]);
  });

  test('a cut stream is retried, and neither it nor narration stays in the answer', async () => {
    const { root: folder } = createRepo();
    const reading = { say: 'Let me look.', read: join(folder, 'README.md') };
    const { seat } = await sitVendor(vendor, [{ fault: 'cut' }, reading, DONE]);
    const result = await askSeat(seat, { folder });
    expect(result.progress.map(({ text }) => text).join('')).toContain('This answer');
    expect([result.text, shown(result)]).toEqual([DONE.answer, DONE.answer]);
    expect(result.progress).toContainEqual({ type: 'step', text: expect.stringContaining('README.md') });
  });

  test('conversations at once keep their answers apart', async () => {
    const { seat } = await sitVendor(vendor, ({ prompt }) => ({ answer: JSON.stringify({ summary: prompt }) }));
    const prompts = ['one', 'two', 'three'];
    const results = await Promise.all(prompts.map((prompt) => askSeat(seat, { prompt })));
    expect(results.map(({ text }) => JSON.parse(text).summary)).toEqual(prompts);
  });

  test('a diff with @param, $name and a leading slash reaches the API unchanged', async () => {
    const skill = '---\nname: name\ndescription: A skill\n---\nSKILL_BODY\n';
    const repo = createRepo({
      'src/params.ts': 'FILE_BODY',
      param: 'FILE_BODY',
      '.agents/skills/name/SKILL.md': skill,
    });
    const diff = '+ * @param size see @src/params.ts, me@example.com\n+ echo $name \u2028 "日本語"\n/context';
    const { seat, api, sent } = await sitVendor(vendor, [DONE]);
    const conversation = openConversation(seat, { folder: repo.root });
    for (const prompt of [`/init\n${diff}`, `$name\n${diff}`, `Review this.\n${diff}`]) {
      expect(await askSeat(seat, { conversation, prompt })).toMatchObject({ text: DONE.answer });
      expect(api.requests.at(-1).prompt.replace(/^Message:\n/, '')).toBe(prompt);
    }
    expect(sent()).not.toMatch(/FILE_BODY|SKILL_BODY/);
    expect(repo.git('status', '--porcelain')).toBe('');
  });
});

test("a turn's own schema that breaks the strict rules is refused, with the reason", async () => {
  const { seat } = await sitVendor('codex', [DONE]);
  const { failure } = await askSeat(seat, { turnSchema: { ...CONTRACT_SCHEMA, required: [] } });
  expect(failure.detail).toContain("'summary' is missing from 'required'");
});
