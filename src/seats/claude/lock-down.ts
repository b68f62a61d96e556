import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../process/launch.ts';
import { scratchFolder } from '../../process/scratch.ts';
import type { DependencySource } from '../../subject/subject.ts';
import type { ConversationOptions, SeatAccess } from '../seat.ts';
import type { Account } from './account.ts';

const FLAGS = [
  '-p --input-format stream-json --output-format stream-json --include-partial-messages --verbose',
  // These keep MCP servers off. With `--strict-mcp-config` too, Claude would exit where a company manages them.
  '--safe-mode --restricted --disable-slash-commands --no-session-persistence',
].flatMap((line) => line.split(' '));

const VARIABLES = { CLAUDE_CODE_DISABLE_ATTACHMENTS: '1', ENABLE_CLAUDEAI_MCP_SERVERS: 'false' };

/** The user's own values outrank these. */
const DEFAULTS = {
  // Ten by default, which takes three minutes.
  CLAUDE_CODE_MAX_RETRIES: '2',
  MAX_STRUCTURED_OUTPUT_RETRIES: '3',
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
};

/** The list of tools is the real barrier: permission modes give way to a user's own rules. */
const TOOLS: Record<SeatAccess, string[]> = {
  none: [],
  read: ['Read', 'Grep', 'Glob'],
  web: ['WebSearch'],
  write: ['Read', 'Grep', 'Glob', 'Edit', 'Write'],
};

export function lockDown(
  account: Account,
  { access, model, commands = [] }: ConversationOptions,
  dependencies: readonly DependencySource[],
): { args: string[]; env: Environment; permissions: object } {
  const builds = access === 'write';
  const tools = [...TOOLS[access], ...(builds && commands.length ? ['Bash'] : [])];
  // Two slashes begin an absolute path.
  const hidden = dependencies.flatMap((one) => [...one.hidden, `${one.folder}/**/.env*`]).map((path) => `/${path}`);
  const deny = ['**/.env*', ...hidden].map((pattern) => `Read(${pattern})`);
  // Every shell command is put to council, even those that Claude holds harmless.
  const permissions = {
    allow: access === 'web' ? TOOLS.web : [],
    ask: ['Bash'],
    deny: [...deny, 'mcp__*', ...account.denied],
  };
  const folder = scratchFolder('claude');
  const settingsFile = join(folder, 'settings.json');
  writeFileSync(settingsFile, JSON.stringify({ ...account.settings, permissions }));
  // Claude runs this before each command, so that a builder's code never sees the login.
  const shellSetup = join(folder, 'shell-setup.sh');
  const secrets = Object.keys(account.env).filter((name) =>
    /^\w*(KEY|TOKEN|SECRET|CREDENTIALS|HEADERS)\w*$/.test(name),
  );
  writeFileSync(shellSetup, secrets.map((name) => `unset ${name}\n`).join(''));

  const args = [...FLAGS, `--settings=${settingsFile}`, `--tools=${tools.join(',')}`];
  args.push(`--permission-mode=${builds ? 'acceptEdits' : 'dontAsk'}`);
  args.push(...dependencies.map((one) => `--add-dir=${one.folder}`));
  if (builds) args.push('--permission-prompt-tool=stdio');
  if (model) args.push(`--model=${model}`);
  return {
    args,
    permissions,
    env: { ...DEFAULTS, ...account.env, ...VARIABLES, CLAUDE_CODE_TMPDIR: folder, CLAUDE_ENV_FILE: shellSetup },
  };
}
