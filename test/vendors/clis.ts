// The real CLIs, each with the home and the variables that point it at a mock.
import { existsSync, mkdtempSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { writeFiles } from '../support/repo.ts';
import { anthropicMessages } from './mocks/anthropic-messages.ts';
import { geminiContent } from './mocks/gemini-content.ts';
import { openaiResponses } from './mocks/openai-responses.ts';
import { startMockApi } from './mocks/server.ts';

export const VENDORS = ['codex', 'claude', 'gemini'];
export const KEY = 'dummy-key';
/** Starts Codex where it can make no user namespace, as under Ubuntu's AppArmor. */
export const NO_NAMESPACES = 'bwrap --dev-bind / / --unshare-user --disable-userns codex'.split(' ');

// From the project's root, where npm runs its scripts.
const BIN = resolve('.vendors/node_modules/.bin');

export function geminiSettings(selectedType, more = {}) {
  return JSON.stringify({
    security: { auth: { selectedType } },
    privacy: { usageStatisticsEnabled: false },
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    ...more,
  });
}

const CLIS = {
  codex: {
    dialect: openaiResponses,
    env: () => ({ CODEX_API_KEY: KEY }),
    files: (url) => ({
      '.codex/config.toml': [
        `openai_base_url = "${url}/v1"`,
        `chatgpt_base_url = "${url}"`,
        'analytics.enabled = false',
        'features.enable_request_compression = false',
        '',
      ].join('\n'),
    }),
  },
  claude: {
    dialect: anthropicMessages,
    env: (url) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY }),
    files: () => ({}),
  },
  gemini: {
    dialect: geminiContent,
    env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY }),
    files: () => ({ '.gemini/settings.json': geminiSettings('gemini-api-key') }),
  },
  qwen: {
    dialect: geminiContent,
    env: () => ({}),
    files: (url) => ({
      '.qwen/settings.json': geminiSettings('gemini', {
        env: { GEMINI_API_KEY: KEY },
        model: { name: 'qwen-mock' },
        modelProviders: { gemini: [{ id: 'qwen-mock', envKey: 'GEMINI_API_KEY', baseUrl: url }] },
        // As a user may have it; a seat must still be asked before every edit.
        tools: { approvalMode: 'auto-edit' },
      }),
    }),
  },
};

/**
 * Starts a mock for each CLI in `{ name: script }`, and makes a fresh home in which they are logged in to those.
 * `env` goes on top of the isolated environment of a test.
 */
export async function mockVendors(scripts) {
  if (!existsSync(BIN)) throw new Error('The vendor CLIs are missing. `npm run test:vendors` installs them.');
  const home = mkdtempSync(join(homedir(), 'user-'));
  const env = { HOME: home, PATH: `${BIN}${delimiter}${process.env.PATH}`, NO_PROXY: '127.0.0.1' };
  const apis = {};
  for (const [name, script] of Object.entries(scripts)) {
    const api = await startMockApi(CLIS[name].dialect, script);
    apis[name] = api;
    Object.assign(env, CLIS[name].env(api.url));
    writeFiles(home, CLIS[name].files(api.url));
  }
  // Qwen Code ignores NO_PROXY, so the dead-end proxy must be its own mock.
  env.HTTPS_PROXY = (apis.qwen ?? Object.values(apis)[0]).url;
  return { home, env, apis, close: () => Object.values(apis).forEach((api) => void api.close()) };
}
