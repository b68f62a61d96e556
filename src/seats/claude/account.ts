import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import type { SeatSettings } from '../../config/config.ts';
import type { Environment } from '../../process/launch.ts';
import { seatEnvironment } from '../environment.ts';
import type { Program } from '../stdio/program.ts';

/** How this user's Claude logs in. */
export interface Account {
  program: Program;
  env: Environment;
  /** The few of the user's own settings that a locked-down process still needs. */
  settings: object;
  /** A key needs no renewing, so processes that use one cannot race. */
  hasKey: boolean;
}

// Not every CLAUDE_ variable: those of a surrounding Claude session would tie the seat to it.
const VARIABLES =
  /^(ANTHROPIC_|CLAUDE_CONFIG_DIR$|CLAUDE_CODE_(OAUTH_TOKEN$|USE_|SKIP_\w+_AUTH|CLIENT_|API_KEY_HELPER|GIT_BASH|EFFORT|MAX_OUTPUT))/;
const CLOUDS = {
  CLAUDE_CODE_USE_BEDROCK: /^AWS_/,
  CLAUDE_CODE_USE_VERTEX: /^(CLOUD_ML_REGION|VERTEX_REGION_|CLOUDSDK_|GCLOUD_|GOOGLE_(APPLICATION|CLOUD)_)/,
  CLAUDE_CODE_USE_FOUNDRY: /^AZURE_(CLIENT|TENANT)_/,
};
const KEYS = ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'];

const userSettings = z.object({
  env: z.record(z.string(), z.unknown().transform(String)).optional(),
  apiKeyHelper: z.string().optional(),
  awsAuthRefresh: z.string().optional(),
  awsCredentialExport: z.string().optional(),
  gcpAuthRefresh: z.string().optional(),
  model: z.string().optional(),
});

export function readAccount(seat: SeatSettings): Account {
  const { env: saved, ...settings } = readUserSettings();
  const env = { ...seatEnvironment(VARIABLES, seat.env), ...saved };
  for (const [flag, variables] of Object.entries(CLOUDS)) {
    if (env[flag]) Object.assign(env, seatEnvironment(variables), saved);
  }
  if (seat.use_api_key === false) {
    for (const key of KEYS) delete env[key];
    delete settings.apiKeyHelper;
  }
  const key = KEYS.find((name) => env[name]) ?? (settings.apiKeyHelper && 'apiKeyHelper');
  const program = {
    label: 'Claude',
    command: seat.command ?? ['claude'],
    installRemedy: 'Install it with `npm install -g @anthropic-ai/claude-code`.',
    loginRemedy: key
      ? `Correct the key in ${key}, or set the seat's \`use_api_key: false\` and run \`claude auth login\`.`
      : 'Run `claude auth login`, or set ANTHROPIC_API_KEY.',
  };
  return { program, env, settings, hasKey: Boolean(key) };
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
