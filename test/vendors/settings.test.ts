// What the user has set for a CLI reaches the API, and council adds nothing of its own.
import { appendFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createRepo } from '../support/repo.ts';
import { askSeat } from '../support/seat-contract.ts';
import { DONE, sitVendor } from './rig.ts';

const claudeSettings = (settings) => ({ '.claude/settings.json': JSON.stringify(settings) });

test.each([
  ['', undefined],
  ['model_reasoning_summary = "none"\n', undefined],
  ['model_reasoning_summary = "detailed"\n', 'detailed'],
])('Codex with %j asks for the reasoning summary %s', async (line, summary) => {
  const { seat, api, home } = await sitVendor('codex', [DONE]);
  appendFileSync(join(home, '.codex/config.toml'), line);
  await askSeat(seat);
  expect(api.requests[0].body.reasoning.summary).toBe(summary);
});

test('Codex shows signs of life while it reasons without summaries', async () => {
  let resume;
  let signs = 0;
  const thinking = new Promise((resolve) => (resume = resolve));
  const { seat } = await sitVendor('codex', [{ ...DONE, thinking }]);
  const onProgress = ({ activity }) => activity === 'thinking' && ++signs === 3 && resume();
  expect(await askSeat(seat, { onProgress })).toMatchObject({ text: DONE.answer });
});

test.each([
  ['codex', 'high', null, 'high'],
  ['codex', 'none', null, 'low'],
  ['codex', 'max', 'gpt-5.5', 'xhigh'],
  ['claude', 'high', null, 'high'],
  ['claude', 'minimal', null, 'low'],
])("%s takes the effort %s for the model %s as %s, over the user's own", async (vendor, effort, model, sent) => {
  const setup = { settings: { effort }, env: { CLAUDE_CODE_EFFORT_LEVEL: 'medium' } };
  const { seat, api, home } = await sitVendor(vendor, [DONE], setup);
  if (vendor === 'codex') appendFileSync(join(home, '.codex/config.toml'), 'model_reasoning_effort = "medium"\n');
  await askSeat(seat, { model });
  const { reasoning, output_config } = api.requests[0].body;
  expect((reasoning ?? output_config).effort).toBe(sent);
});

test('Gemini says that it takes no effort', async () => {
  const { seat } = await sitVendor('gemini', [DONE], { settings: { effort: 'low' } });
  expect(await askSeat(seat)).toMatchObject({ text: DONE.answer });
  expect([...seat.notices]).toEqual([expect.stringContaining('no reasoning effort')]);
});

test("Claude keeps the user's effort, model names and gateway switches", async () => {
  const files = claudeSettings({ effortLevel: 'low', modelOverrides: { 'claude-opus-5-6': 'claude-opus-5-6-ours' } });
  const plain = await sitVendor('claude', [DONE]);
  await askSeat(plain.seat);
  expect(plain.sent()).not.toContain('eager_input_streaming');

  const { seat, api } = await sitVendor('claude', [DONE], {
    files,
    env: { CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS: '1' },
  });
  await askSeat(seat);
  expect(api.requests[0].body).toMatchObject({ model: 'claude-opus-5-6-ours', output_config: { effort: 'low' } });
  const [usual, fewer] = [plain.api, api].map(({ requests }) => requests[0].headers['anthropic-beta'].split(','));
  expect(fewer.length).toBeLessThan(usual.length);
});

test("Claude on a newer AWS back end gets the shell's AWS variables", async () => {
  const env = (url) => ({
    ANTHROPIC_API_KEY: undefined,
    CLAUDE_CODE_USE_MANTLE: '1',
    ANTHROPIC_BEDROCK_MANTLE_BASE_URL: url,
    AWS_REGION: 'eu-west-1',
    AWS_BEARER_TOKEN_BEDROCK: 'aws-token',
  });
  const files = claudeSettings({ env: { AWS_EC2_METADATA_DISABLED: 'true' } });
  const { seat, api } = await sitVendor('claude', [DONE], { env, files });
  expect(await askSeat(seat)).toMatchObject({ text: DONE.answer });
  expect(api.requests[0].key).toBe('aws-token');
});

test.each([{}, { modelOverrides: 'broken', apiKeyHelper: 5 }])(
  "Claude's deny rules and the user's own hold beside the settings %j",
  async (more) => {
    const texts = { 'a.txt': 'INSIDE_TEXT', '.env.local': 'PRIVATE_TEXT', 'own.txt': 'PRIVATE_TEXT' };
    const { root: folder } = createRepo(texts);
    const files = claudeSettings({ ...more, permissions: { deny: ['Read(own.txt)'] } });
    const reads = Object.keys(texts).map((name) => ({ read: join(folder, name) }));
    const { seat, sent } = await sitVendor('claude', [...reads, { run: 'echo > made' }, DONE], { files });
    await askSeat(seat, { folder, access: 'write', commands: ['node check.js'] });
    expect([...new Set(sent().match(/(INSIDE|PRIVATE)_TEXT/g))]).toEqual(['INSIDE_TEXT']);
    expect(readdirSync(folder)).not.toContain('made');
  },
);
