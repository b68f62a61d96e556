import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import type { SeatSettings } from '../../config/config.ts';
import { nearestEffort } from '../../config/effort.ts';
import type { Environment } from '../../process/launch.ts';
import { seatEnvironment } from '../environment.ts';
import type { Program } from '../stdio/program.ts';

/** How this user's Claude logs in. */
export interface Account {
  program: Program;
  env: Environment;
  /** The user's own settings and deny rules, which a locked-down process does not load by itself. */
  settings: Record<string, unknown>;
  denied: string[];
  /** A key needs no renewing, so processes that use one cannot race. */
  hasKey: boolean;
}

// Not every CLAUDE_ variable: those of a surrounding Claude session would tie the seat to it.
const VARIABLES = new RegExp(
  `^(${[
    'ANTHROPIC_|CLAUDE_CONFIG_DIR$|CLAUDE_CODE_(OAUTH_TOKEN$|USE_|SKIP_\\w+_AUTH|API_KEY_HELPER|GIT_BASH|AWS_)',
    'CLAUDE_CODE_(CLIENT_|CERT_STORE|PROXY_|ENABLE_PROXY|ATTRIBUTION_HEADER|EXTRA_|ENABLE_(GATEWAY|FINE_GRAINED))',
    'CLAUDE_CODE_(DISABLE_|EFFORT|MAX_(OUTPUT|CONTEXT|RETRIES)|PROMPT_CACHE|MODEL_CA|ENABLE_TELEMETRY)|OTEL_',
    '(DIS|EN)ABLE_(PROMPT_CACHING|INTERLEAVED|TELEMETRY|ERROR_REPORTING|(AUTO_)?COMPACT)|DO_NOT_TRACK$',
    'MAX_(THINKING|STRUCTURED_OUTPUT)_|API_TIMEOUT_MS$|CLAUDE_(BYTE_)?STREAM_',
  ].join('|')})`,
);
/** By the switch of a back end, the variables of its cloud. */
const CLOUDS: [RegExp, RegExp][] = [
  [/^CLAUDE_CODE_USE_\w*(BEDROCK|MANTLE|AWS)/, /^AWS_/],
  [
    /^CLAUDE_CODE_USE_\w*(VERTEX|GOOGLE)/,
    /^(CLOUD_ML_REGION|VERTEX_REGION_|CLOUDSDK_|GCLOUD_|GOOGLE_(APPLICATION|CLOUD)_)/,
  ],
  [/^CLAUDE_CODE_USE_\w*(FOUNDRY|AZURE)/, /^AZURE_/],
];
/** The settings that say how a model is reached and asked. Any other might add a tool, a folder or an instruction. */
const SETTINGS = /model|effort|thinking|cach|apiKey|auth(refresh|helper)|credential|login|otel/i;
const KEYS = ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'];

const userSettings = z.looseObject({
  env: z.record(z.string(), z.unknown().transform(String)).optional(),
  permissions: z
    .object({ deny: z.array(z.string()).optional() })
    .optional()
    .catch(undefined),
});

export function readAccount(seat: SeatSettings): Account {
  const { env: saved, permissions, ...all } = readUserSettings();
  const settings = Object.fromEntries(Object.entries(all).filter(([name]) => SETTINGS.test(name)));
  const env = { ...seatEnvironment(VARIABLES, seat.env), ...saved };
  for (const [flag, variables] of CLOUDS) {
    if (Object.keys(env).some((name) => flag.test(name) && env[name]))
      Object.assign(env, seatEnvironment(variables), saved);
  }
  // The variable outranks both `--effort` and `effortLevel`.
  if (seat.effort) env.CLAUDE_CODE_EFFORT_LEVEL = nearestEffort(seat.effort, ['low', 'medium', 'high', 'xhigh', 'max']);
  if (seat.use_api_key === false) {
    for (const key of KEYS) delete env[key];
    delete settings.apiKeyHelper;
  }
  const key = KEYS.find((name) => env[name]) ?? (settings.apiKeyHelper ? 'apiKeyHelper' : null);
  const program = {
    label: 'Claude',
    command: seat.command ?? ['claude'],
    installRemedy:
      'Install it with `npm install -g --allow-scripts=@anthropic-ai/claude-code @anthropic-ai/claude-code`.',
    loginRemedy: key
      ? `Correct the key in ${key}, or set the seat's \`use_api_key: false\` and run \`claude auth login\`.`
      : 'Run `claude auth login`, or set ANTHROPIC_API_KEY.',
  };
  return { program, env, settings, denied: permissions?.deny ?? [], hasKey: Boolean(key) };
}

/** Like Claude itself, this passes over a file that is missing or broken. */
function readUserSettings(): z.infer<typeof userSettings> {
  const path = join(process.env.CLAUDE_CONFIG_DIR ?? join(homedir(), '.claude'), 'settings.json');
  try {
    return userSettings.parse(JSON.parse(new TextDecoder().decode(readFileSync(path))));
  } catch {
    return {};
  }
}
