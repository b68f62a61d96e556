import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import type { SeatSettings } from '../../config/config.ts';
import type { Environment } from '../../process/launch.ts';
import { seatEnvironment } from '../environment.ts';

// Not every GEMINI_ variable: some widen its workspace or tie it to a surrounding session.
const VARIABLES = /^(GEMINI_(API_KEY|MODEL$|CLI_HOME$|CLI_CUSTOM_HEADERS$|FORCE_)|GOOGLE_|CODE_ASSIST_|CLOUDSDK_)/;

/** Gemini fills these from the reviewed folder's `.env` unless they are set, if only to nothing. */
const BLANKS = { GEMINI_API_KEY: '', GOOGLE_API_KEY: '', GOOGLE_CLOUD_PROJECT: '', GOOGLE_CLOUD_LOCATION: '' };
const KEYS = ['GEMINI_API_KEY', 'GOOGLE_API_KEY'];
const GET_A_KEY = 'Set GEMINI_API_KEY to a key from https://aistudio.google.com/apikey';
const LOGINS: Record<string, string> = { 'oauth-personal': 'Google login', 'vertex-ai': 'Vertex AI' };

export function readGeminiAccount(settings: SeatSettings): {
  env: Environment;
  payer: string;
  loginRemedy: string;
  ineligibleRemedy: string;
} {
  const home = process.env.GEMINI_CLI_HOME ?? homedir();
  // In an untrusted folder Gemini skips the user's own file too.
  const saved = parseEnv(readOptional(join(home, '.gemini', '.env')) || readOptional(join(home, '.env')));
  const env: Environment = {
    ...BLANKS,
    ...Object.fromEntries(Object.entries(saved).filter(([name]) => VARIABLES.test(name))),
    ...seatEnvironment(VARIABLES, settings.env),
  };
  if (settings.use_api_key === false) for (const key of KEYS) env[key] = '';

  // The file may hold comments, so it is searched and not parsed.
  const method = /^(?!\s*\/\/).*"selectedType"\s*:\s*"(.+?)"/m.exec(
    readOptional(join(home, '.gemini', 'settings.json')),
  );
  const payer = LOGINS[method?.[1] ?? ''] ?? KEYS.find((key) => env[key]) ?? 'API key saved in Gemini';
  // Gemini ignores a key while another method is chosen.
  const choose = 'start `gemini`, type /auth and choose "Use Gemini API Key"';
  const ineligibleRemedy = env.GEMINI_API_KEY
    ? `To use your GEMINI_API_KEY, ${choose}.`
    : `${GET_A_KEY}. Then ${choose}.`;
  const signIn = 'A Google login works only with Code Assist Standard or Enterprise: sign in with /auth.';
  let loginRemedy = `${GET_A_KEY}. ${signIn}`;
  if (KEYS.includes(payer)) loginRemedy = `Set ${payer} to a valid key.`;
  if (method?.[1] === 'oauth-personal') loginRemedy = `${ineligibleRemedy} ${signIn}`;
  if (method?.[1] === 'vertex-ai') loginRemedy = 'Start `gemini` and set up Vertex AI with /auth.';
  return { env, payer, loginRemedy, ineligibleRemedy };
}

function readOptional(path: string): string {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch {
    return '';
  }
}
