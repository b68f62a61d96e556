import { CouncilError } from '../common/errors.ts';
import type { Config, SeatSettings, SeatType } from '../config/config.ts';

export interface CatalogueEntry {
  label: string;
  settings: SeatSettings;
  /** How to get a seat that sits without being named. A paid API has none, nor has `agy`, for its terms. */
  setup?: { install: string; login: string };
}

export type SeatDescription = CatalogueEntry & { type: SeatType };

/** The versions that the tests run against. */
export const TESTED_VERSIONS: Readonly<Record<string, string>> = {
  gemini: '0.72.0',
  codex: '0.177.4',
  claude: '2.1.358',
};

export const PULL_A_MODEL = 'ollama pull qwen3-coder';

/** The seats that need no configuration, in the order in which they are preferred. */
export const CATALOGUE: ReadonlyMap<string, CatalogueEntry> = new Map(
  Object.entries<CatalogueEntry>({
    gemini: {
      label: 'Gemini',
      settings: { type: 'gemini' },
      setup: { install: 'npm install -g @google/gemini-cli', login: 'export GEMINI_API_KEY=…' },
    },
    agy: {
      label: 'Antigravity',
      settings: { type: 'acp', command: ['agy', 'acp'], vendor: 'google', env: ['GEMINI_API_KEY'] },
    },
    codex: {
      label: 'Codex',
      settings: { type: 'codex' },
      setup: { install: 'npm install -g @openai/codex', login: 'codex login' },
    },
    claude: {
      label: 'Claude',
      settings: { type: 'claude' },
      setup: {
        install: 'npm install -g --allow-scripts=@anthropic-ai/claude-code @anthropic-ai/claude-code',
        login: 'claude auth login',
      },
    },
    ollama: {
      label: 'Ollama',
      settings: { type: 'ollama' },
      setup: { install: 'get Ollama from https://ollama.com/download', login: PULL_A_MODEL },
    },
    openrouter: paidApi('OpenRouter', 'https://openrouter.ai/api/v1', 'OPENROUTER_API_KEY', 'openrouter/auto'),
    deepseek: paidApi('DeepSeek', 'https://api.deepseek.com', 'DEEPSEEK_API_KEY'),
    moonshot: paidApi('Moonshot', 'https://api.moonshot.ai/v1', 'MOONSHOT_API_KEY'),
  }),
);

/** A seat's settings: what the user wrote, over the built-in entry of that name unless the user gave it another type. */
export function describeSeat(name: string, seats: Config['seats']): SeatDescription {
  const own = Object.hasOwn(seats, name) ? seats[name] : undefined;
  const entry = CATALOGUE.get(name);
  const builtIn = !own?.type || own.type === entry?.settings.type ? entry : undefined;
  const settings = { ...builtIn?.settings, ...own };
  if (settings.type) return { label: name, ...builtIn, settings, type: settings.type };
  const names = [...new Set([...CATALOGUE.keys(), ...definedSeats({ seats })])];
  throw new CouncilError(
    `There is no seat named "${name}".`,
    `Use one of ${names.join(', ')}, or give it a \`type\` under \`seats\` in the configuration.`,
  );
}

/** The user's own seats. An entry without a `type` only adjusts a built-in one. */
export function definedSeats({ seats }: Pick<Config, 'seats'>): string[] {
  return Object.keys(seats).filter((name) => seats[name]?.type);
}

/** The remedy for a run that found no seat. */
export function howToAddASeat(): string {
  const lines = [...CATALOGUE.values()].flatMap(({ label, setup }) =>
    setup ? [`  ${label}: ${setup.install}, then run \`${setup.login}\``] : [],
  );
  return ['Add a seat; one is enough:', ...lines, '`council doctor` checks them.'].join('\n');
}

function paidApi(label: string, base_url: string, api_key_env: string, model?: string): CatalogueEntry {
  return { label, settings: { type: 'openai', base_url, api_key_env, ...(model && { model }) } };
}
