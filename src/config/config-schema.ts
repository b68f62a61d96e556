import * as z from 'zod';
import { type Config, INLINE_LEVELS } from './config.ts';
import { EFFORTS } from './effort.ts';
import { commaList, modelValue, nameValue, seatValue, secondsValue, sizeValue, textValue } from './values.ts';

export const DEFAULTS: Config = {
  members: null,
  chairman: null,
  seats: {},
  quorum: null,
  timeout: 900,
  idle_timeout: 240,
  extra_rounds: 2,
  concurrency: 3,
  max_tokens: null,
  max_bytes: 2 * 1024 * 1024,
  mouse: true,
  lang: null,
  quality_gate: { critical_max: 0, high_max: 0, min_score: 70, on_fail: 'block', on_inconclusive: 'block' },
  guidelines: null,
  guidelines_for: {},
  setup: null,
  done_when: [],
  prove: false,
  exclude: [],
  always_send: [],
  secrets: { allow: [] },
  post: { inline: 'medium' },
  builder: null,
  rail: { primary: null, peer: null },
  peer_review: { provider: null },
  phase: { builder: null, reviewer: null },
};

// Some keys, such as gsk_… and hf_…, would do for a name, and messages repeat a name. Names have no such long word.
const VARIABLE_NAME = /^(?!.*[A-Za-z\d]{28})[A-Za-z_]\w*$/;
const variable = textValue.regex(VARIABLE_NAME, "Write the variable's name, such as MY_KEY, and not its value.");
const headerName = textValue
  .toLowerCase()
  .regex(/^[\w-]+$/, "Write a header's name, such as api-key.")
  .regex(
    /^(?!(host|connection|upgrade|expect|keep-alive|transfer-encoding|content-\w+)$)/,
    'Council sets this header itself.',
  );
const reaction = z.enum(['block', 'warn']);

// No shell reads a seat's command, so one line is split into words only when it has no shell syntax.
const commandLine = z.preprocess((input, context) => {
  if (typeof input !== 'string') return input;
  if (/["'|&;<>$]/.test(input)) context.issues.push({ code: 'custom', input, message: 'Write it as a list.' });
  return input.split(/\s+/).filter(Boolean);
}, z.array(z.string()).min(1));

const seat = section({
  type: z.enum(['claude', 'codex', 'gemini', 'acp', 'command', 'openai', 'ollama']).describe('How to reach the seat.'),
  command: commandLine.describe('The program and its arguments, such as [node, reviewer.mjs]. No shell reads them.'),
  model: modelValue.describe('The model to ask for.'),
  effort: z.enum(EFFORTS).describe('How hard the model reasons. Default: as the vendor has it.'),
  vendor: textValue.toLowerCase().describe('Who makes the model, for the statement of independence.'),
  base_url: z
    .url({ protocol: /^https?$/, error: 'Write a full address that starts with http:// or https://.' })
    .describe("The API's address."),
  api_key_env: variable.describe('The variable that holds the API key.'),
  headers_env: z.record(headerName, variable).describe('Further headers, each with the variable that holds its value.'),
  parallel: z.int().min(1).describe('Requests that the server is given at once. Default: 1 for Ollama.'),
  env: commaList(z.array(variable)).describe('Further variables to pass on.'),
  use_api_key: z.boolean().describe("False withholds the vendor's key, so that the login pays."),
  context_tokens: z.int().positive().describe("The model's context window in tokens."),
});

/** One layer of configuration: a project's file, or the user's settings. */
export const layerSchema = section({
  format: z.literal(1).describe('The version of this format. A higher one needs a newer council.'),
  members: commaList(z.array(seatValue).min(1)).describe('Who reviews: NAME or NAME:MODEL. Default: detected.'),
  chairman: seatValue.describe('Who rules on disputes and writes the synthesis. Default: claude.'),
  seats: z.record(nameValue, seat).describe('Further seats, and changes to the built-in ones.'),
  quorum: z.int().min(1).describe('Members that must give an opinion. Default: 2, or 1 for a council of one.'),
  timeout: secondsValue.describe('Seconds for a turn.'),
  idle_timeout: secondsValue.describe('Seconds that a seat may give no sign of life.'),
  extra_rounds: z.int().min(0).describe('Further rounds that the chairman may call.'),
  concurrency: z.int().min(1).describe('Shards that one member reads at once.'),
  max_tokens: z.int().positive().describe('The most tokens that a run may use. Default: no limit.'),
  max_bytes: sizeValue.describe('The most reviewable text that a run accepts, such as 5MB.'),
  mouse: z.boolean().describe('False leaves the mouse to the terminal, for selecting text.'),
  lang: textValue.max(40).describe("The language of the seats' prose."),
  quality_gate: section({
    critical_max: z.int().min(0).describe('How many critical findings the gate allows.'),
    high_max: z.int().min(0).describe('How many high findings the gate allows.'),
    min_score: z.number().min(0).max(100).describe('The lowest total that passes, from 0 to 100.'),
    on_fail: reaction.describe('"warn" turns exit 1 into 0.'),
    on_inconclusive: reaction.describe('"warn" turns exit 3 into 0.'),
  }).describe('When a review fails.'),
  guidelines: commaList(z.array(textValue)).describe('Files of house rules. Default: AGENTS.md or CLAUDE.md.'),
  guidelines_for: z
    .record(textValue, textValue)
    .describe('House rules for the files that match a glob. "@path" in a rule brings in that file.'),
  setup: textValue.describe('The command that prepares a fresh worktree, such as npm ci.'),
  done_when: z.array(textValue).describe('Commands that must pass, such as npm test.'),
  prove: z.boolean().describe('Have seats prove their findings with scripts, which run the code in a sandbox.'),
  exclude: z.array(textValue).describe('Globs of files to name but not send.'),
  always_send: z.array(textValue).describe('Globs of files to send although they look vendored or generated.'),
  secrets: section({ allow: z.array(textValue).describe('Globs of files whose secrets are made up.') }),
  post: section({ inline: z.enum(INLINE_LEVELS).describe('The least severity that gets a comment on its line.') }),
  builder: seatValue.describe('The seat that writes fixes.'),
  rail: section({ primary: seatValue, peer: seatValue }).describe('The seats of council rail.'),
  peer_review: section({ provider: seatValue }).describe('The seat of council verify.'),
  phase: section({ builder: seatValue, reviewer: seatValue }).describe('The seats of council phase.'),
});

export type Layer = z.output<typeof layerSchema>;

function section<T extends z.ZodRawShape>(
  keys: T,
): z.ZodObject<{ [K in keyof T]: z.ZodOptional<T[K]> }, z.core.$strict> {
  return z.strictObject(keys).partial();
}
