import type { SeatSettings } from '../config/config.ts';

export interface CatalogueEntry {
  label: string;
  settings: SeatSettings;
  /** How to get a seat that sits without being named. A paid API has none. */
  setup?: { install: string; login: string };
}

/** The versions that the tests run against. */
export const TESTED_VERSIONS: Readonly<Record<string, string>> = {
  gemini: '0.72.0',
  codex: '0.177.4',
  claude: '2.1.358',
};

/** The seats that need no configuration, in the order in which they are preferred. */
export const CATALOGUE: ReadonlyMap<string, CatalogueEntry> = new Map(
  Object.entries<CatalogueEntry>({
    gemini: {
      label: 'Gemini',
      settings: { type: 'gemini' },
      setup: { install: 'npm install -g @google/gemini-cli', login: 'gemini' },
    },
    agy: {
      label: 'Antigravity',
      settings: { type: 'acp', command: ['agy', 'acp'], vendor: 'google', env: ['GEMINI_API_KEY'] },
      setup: { install: 'get Antigravity CLI from https://antigravity.google', login: 'agy' },
    },
    codex: {
      label: 'Codex',
      settings: { type: 'codex' },
      setup: { install: 'npm install -g @openai/codex', login: 'codex login' },
    },
    claude: {
      label: 'Claude',
      settings: { type: 'claude' },
      setup: { install: 'npm install -g @anthropic-ai/claude-code', login: 'claude auth login' },
    },
    ollama: {
      label: 'Ollama',
      settings: { type: 'ollama' },
      setup: { install: 'get Ollama from https://ollama.com/download', login: 'ollama pull qwen3-coder' },
    },
    openrouter: paidApi('OpenRouter', 'https://openrouter.ai/api/v1', 'OPENROUTER_API_KEY', 'openrouter/auto'),
    deepseek: paidApi('DeepSeek', 'https://api.deepseek.com', 'DEEPSEEK_API_KEY', 'deepseek-chat'),
    moonshot: paidApi('Moonshot', 'https://api.moonshot.ai/v1', 'MOONSHOT_API_KEY', 'kimi-k2.5'),
  }),
);

/** The remedy for a run that found no seat. */
export function howToAddASeat(): string {
  const lines = [...CATALOGUE.values()].flatMap(({ label, setup }) =>
    setup ? [`  ${label}: ${setup.install}, then run \`${setup.login}\``] : [],
  );
  return ['Add a seat; one is enough:', ...lines, '`council doctor` checks them.'].join('\n');
}

function paidApi(label: string, base_url: string, api_key_env: string, model: string): CatalogueEntry {
  return { label, settings: { type: 'openai', base_url, api_key_env, model } };
}
