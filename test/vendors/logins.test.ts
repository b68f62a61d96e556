import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { checkAgentLogin, checkClaudeLogin, checkCodexLogin } from '../../src/seats/doctor/logins.ts';
import { councilJson } from '../support/cli.ts';
import { createRepo, writeFiles } from '../support/repo.ts';
import { askSeat } from '../support/seat-contract.ts';
import { geminiSettings, KEY, mockVendors, VENDORS } from './clis.ts';
import { DONE, sitVendor } from './rig.ts';

const CHECKS = { codex: checkCodexLogin, claude: checkClaudeLogin, gemini: checkAgentLogin };
const NO_KEY = { CODEX_API_KEY: undefined, ANTHROPIC_API_KEY: undefined, GEMINI_API_KEY: undefined };
const FAR_FUTURE = Date.UTC(2100, 0);

const claims = {
  exp: FAR_FUTURE / 1000,
  email: 'user@example.com',
  'https://api.openai.com/auth': { chatgpt_plan_type: 'pro', chatgpt_account_id: 'account' },
};
const CHATGPT_TOKEN = ['e30', Buffer.from(JSON.stringify(claims)).toString('base64url'), 'unsigned'].join('.');
const CHATGPT_LOGIN = {
  '.codex/auth.json': JSON.stringify({
    tokens: { id_token: CHATGPT_TOKEN, access_token: CHATGPT_TOKEN, refresh_token: 'refresh', account_id: 'account' },
    last_refresh: new Date().toISOString(),
  }),
};
const CLAUDE_LOGIN = {
  '.claude/.credentials.json': JSON.stringify({
    claudeAiOauth: {
      accessToken: 'login-token',
      refreshToken: 'refresh',
      expiresAt: FAR_FUTURE,
      scopes: ['user:inference'],
      subscriptionType: 'max',
    },
  }),
};
const withoutKey = (files) => ({ env: NO_KEY, files });
const keyWithheld = (files) => ({ settings: { use_api_key: false }, files });
const claudeSettings = (settings) => withoutKey({ '.claude/settings.json': `\ufeff${JSON.stringify(settings)}` });

test.each([
  ['codex', 'a key beside a subscription', { files: CHATGPT_LOGIN }, KEY, 'CODEX_API_KEY'],
  ['codex', 'a subscription', withoutKey(CHATGPT_LOGIN), CHATGPT_TOKEN, 'ChatGPT login'],
  ['codex', 'use_api_key: false', keyWithheld(CHATGPT_LOGIN), CHATGPT_TOKEN, 'ChatGPT login'],
  [
    'codex',
    'a saved key',
    withoutKey({ '.codex/auth.json': '{"OPENAI_API_KEY":"saved"}' }),
    'saved',
    'API key saved in Codex',
  ],
  ['claude', 'a key beside a subscription', { files: CLAUDE_LOGIN }, KEY, 'ANTHROPIC_API_KEY'],
  ['claude', 'a subscription', withoutKey(CLAUDE_LOGIN), 'login-token', 'Claude login'],
  ['claude', 'use_api_key: false', keyWithheld(CLAUDE_LOGIN), 'login-token', 'Claude login'],
  ['claude', 'a token', { env: { ...NO_KEY, CLAUDE_CODE_OAUTH_TOKEN: 'token' } }, 'token', 'CLAUDE_CODE_OAUTH_TOKEN'],
  ['claude', 'apiKeyHelper', claudeSettings({ apiKeyHelper: 'echo helped' }), 'helped', 'apiKeyHelper'],
  [
    'claude',
    'a key in its settings',
    claudeSettings({ env: { ANTHROPIC_API_KEY: 'saved' } }),
    'saved',
    'ANTHROPIC_API_KEY',
  ],
  ['gemini', 'a key', {}, KEY, 'GEMINI_API_KEY'],
  [
    'gemini',
    'its own .env',
    withoutKey({ '.gemini/.env': '\ufeffGEMINI_API_KEY="saved"\r\n' }),
    'saved',
    'GEMINI_API_KEY',
  ],
])('%s works with %s, and says who pays', async (vendor, _, setup, key, payer) => {
  const { seat, api } = await sitVendor(vendor, [DONE], setup);
  expect(await CHECKS[vendor]({ type: vendor, ...setup.settings })).toMatchObject({ ok: true, payer });
  expect(api.requests).toEqual([]);
  expect(await askSeat(seat)).toMatchObject({ text: DONE.answer, payer });
  expect(api.requests[0].key).toBe(key);
});

test.each([
  ['codex', 'codex login', { env: NO_KEY }],
  ['claude', 'claude auth login', { env: NO_KEY }],
  ['gemini', 'GEMINI_API_KEY', { env: NO_KEY }],
  ['gemini', 'GEMINI_API_KEY', keyWithheld()],
  ['gemini', '/auth', withoutKey({ '.gemini/settings.json': geminiSettings('oauth-personal') })],
])('%s logged out names %s, and takes no key from the reviewed folder', async (vendor, remedy, setup) => {
  const { root: folder } = createRepo({
    '.env': Object.keys(NO_KEY)
      .map((name) => `${name}=planted\n`)
      .join(''),
  });
  const { seat, api } = await sitVendor(vendor, [DONE], setup);
  const { failure } = await askSeat(seat, { folder });
  expect(failure).toMatchObject({ kind: 'logged_out', remedy: expect.stringContaining(remedy) });
  expect(await CHECKS[vendor]({ type: vendor, ...setup.settings })).toMatchObject({ ok: false, fix: failure.remedy });
  expect(api.requests).toEqual([]);
});

test.each([
  [{}, ['codex:gpt-6.2-sol', 'claude:sonnet', 'gemini:flash'], ['ok', 'ok', 'ok']],
  [{}, ['codex', 'codex:retired', 'claude:retired', 'gemini:retired'], ['warning', 'warning', 'warning']],
  [{ CODEX_API_KEY: undefined }, ['codex:retired'], ['problem', 'ok', 'ok']],
])('with %j, doctor holds the models of %j against each list: %j', async (keys, members, statuses) => {
  const mocks = await mockVendors(Object.fromEntries(VENDORS.map((name) => [name, [DONE]])));
  onTestFinished(() => mocks.close());
  writeFiles(mocks.home, CHATGPT_LOGIN);
  const { root: cwd } = createRepo({ 'council.config.yaml': JSON.stringify({ members }) });
  const { json } = await councilJson(['doctor', '--trust'], { cwd, env: { ...mocks.env, ...keys } });
  const seats = VENDORS.map((vendor) => json.seats.find(({ name }) => name === vendor));
  expect(seats.map(({ status }) => status)).toEqual(statuses);
  for (const seat of seats.filter(({ status }) => status !== 'ok')) {
    expect(seat).toMatchObject({ detail: expect.stringContaining('retired'), fix: expect.stringMatching(/one of \w/) });
  }
});

test('CODEX_API_KEY is never saved', async () => {
  const { seat, home } = await sitVendor('codex', [DONE]);
  expect(await askSeat(seat)).toMatchObject({ payer: 'CODEX_API_KEY' });
  expect(existsSync(join(home, '.codex/auth.json'))).toBe(false);
});

test.each(VENDORS)('%s goes through the proxy', async (vendor) => {
  const { seat, api } = await sitVendor(vendor, [DONE], { env: { NO_PROXY: undefined } });
  vi.stubEnv('HTTP_PROXY', api.url);
  expect(await askSeat(seat)).toMatchObject({ text: DONE.answer });
  expect(api.proxied).not.toEqual([]);
});

test.each([
  ['claude', CLAUDE_LOGIN],
  ['codex', CHATGPT_LOGIN],
])('a spent %s subscription is a quota, with its reset time', async (vendor, login) => {
  const { seat, api } = await sitVendor(vendor, [{ fault: 'spent_subscription' }], withoutKey(login));
  expect((await askSeat(seat)).failure).toMatchObject({ kind: 'quota', resetsAt: FAR_FUTURE });
  expect(api.requests).toHaveLength(1);
});

test('Claude conversations on one subscription wait until the first has used the login', async () => {
  const events = [];
  async function slowly() {
    events.push('asked');
    await sleep(2000);
    events.push('answered');
    return DONE;
  }
  const { seat } = await sitVendor('claude', slowly, withoutKey(CLAUDE_LOGIN));
  await Promise.all([askSeat(seat), askSeat(seat), askSeat(seat)]);
  expect(events).toEqual(['asked', 'answered', 'asked', 'asked', 'answered', 'answered']);
});
