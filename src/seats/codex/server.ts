import * as z from 'zod';
import { oneLine } from '../../common/text.ts';
import type { SeatSettings } from '../../config/config.ts';
import { scratchFolder } from '../../process/scratch.ts';
import { IS_WINDOWS } from '../../process/tree.ts';
import { seatEnvironment } from '../environment.ts';
import type { Pooled } from '../stdio/pool.ts';
import { explain, loggedOut, type Program, SeatError } from '../stdio/program.ts';
import { type Rpc, startRpc } from '../stdio/rpc.ts';

export interface CodexSetup {
  payer: string;
  /** The kind of OpenAI login. Null with another provider. */
  account: string | null;
  /** From the user's own configuration. */
  model: string | null;
  codexHome: string;
  /** The user's own MCP servers, which can only be switched off by name. */
  mcpServers: string[];
}

export interface CodexServer extends Pooled {
  program: Program;
  rpc: Rpc;
  ready: Promise<CodexSetup>;
  /** Why its sandbox cannot start here, or null. */
  sandboxFault: Promise<string | null>;
  /** By thread. */
  listeners: Map<string, (method: string, params: unknown) => void>;
}

const VARIABLES = /^(CODEX_(HOME|SQLITE_HOME|ACCESS_TOKEN|CA_CERTIFICATE)$|(AZURE_)?OPENAI_)/;
const SWITCHED_OFF = ['hooks', 'plugins', 'apps', 'memories', 'shell_snapshot', 'unbounded_connection_retries'];

const addressed = z.object({ threadId: z.string() });
const accountReply = z.object({ account: z.object({ type: z.string() }).nullable(), requiresOpenaiAuth: z.boolean() });
const commandReply = z.object({ exitCode: z.number(), stderr: z.string() });
const configReply = z.object({
  config: z.object({
    mcp_servers: z.record(z.string(), z.unknown()).nullish(),
    model_provider: z.string().nullish(),
    model: z.string().nullish(),
  }),
});

/** One `codex app-server` serves every conversation, so only one process ever renews the login. */
export function startCodexServer(settings: SeatSettings): CodexServer {
  const { CODEX_API_KEY: _, ...env } = seatEnvironment(VARIABLES, settings.env);
  const apiKey = settings.use_api_key === false ? undefined : process.env.CODEX_API_KEY;
  if (settings.use_api_key === false) delete env.OPENAI_API_KEY;
  const program: Program = {
    label: 'Codex',
    command: settings.command ?? ['codex'],
    installRemedy: 'Install it with `npm install -g @openai/codex`.',
    loginRemedy: apiKey
      ? 'Set CODEX_API_KEY to a valid key, or unset it and run `codex login`.'
      : 'Run `codex login`, or set CODEX_API_KEY.',
  };
  // The server ignores CODEX_API_KEY, so it logs in with it, in memory only.
  const overrides = SWITCHED_OFF.map((feature) => `features.${feature}=false`);
  if (apiKey) overrides.push('cli_auth_credentials_store=ephemeral');

  const folder = scratchFolder('codex');
  const listeners: CodexServer['listeners'] = new Map();
  const rpc = startRpc({
    program,
    args: ['app-server', ...overrides.flatMap((override) => ['-c', override])],
    cwd: folder,
    // Its sandbox leaves a folder there.
    env: { ...env, TMPDIR: folder },
    explainError: ({ message }) => explain(program, message, message.includes('(401)') ? 401 : null),
    onCall(method, params) {
      listeners.get(addressed.safeParse(params).data?.threadId ?? '')?.(method, params);
      return method.endsWith('/requestApproval') ? { decision: 'decline' } : undefined;
    },
  });
  const ready = setUp(rpc, program, apiKey);
  const tried = ready.then(() => trySandbox(rpc)).catch(() => null);
  return { program, rpc, listeners, ready, sandboxFault: tried, ended: rpc.ended, stop: () => rpc.stop() };
}

/** Where it cannot start, each command fails, and only the model is told. */
async function trySandbox(rpc: Rpc): Promise<string | null> {
  if (IS_WINDOWS) return null;
  const params = { command: ['/bin/sh', '-c', ':'], sandboxPolicy: { type: 'readOnly' } };
  const { exitCode, stderr } = await rpc.request('command/exec', params, commandReply);
  return exitCode !== 0 && /bwrap|bubblewrap|sandbox/i.test(stderr) ? oneLine(stderr, 150) : null;
}

async function setUp(rpc: Rpc, program: Program, apiKey: string | undefined): Promise<CodexSetup> {
  // Ending a thread's background commands is an experimental call.
  const hello = { clientInfo: { name: 'council', version: '1' }, capabilities: { experimentalApi: true } };
  const { codexHome } = await rpc.request('initialize', hello, z.object({ codexHome: z.string() }));
  rpc.notify('initialized');
  if (apiKey) await rpc.request('account/login/start', { type: 'apiKey', apiKey }, z.unknown());
  const [{ account, requiresOpenaiAuth }, { config }] = await Promise.all([
    rpc.request('account/read', {}, accountReply),
    rpc.request('config/read', {}, configReply),
  ]);
  if (requiresOpenaiAuth && !account) throw new SeatError(loggedOut(program, 'Codex is not logged in'));

  let payer = `Codex provider ${config.model_provider}`;
  if (account?.type === 'chatgpt') payer = 'ChatGPT login';
  if (account?.type === 'apiKey') payer = apiKey ? 'CODEX_API_KEY' : 'API key saved in Codex';
  const mcpServers = Object.keys(config.mcp_servers ?? {});
  return { payer, account: account?.type ?? null, model: config.model ?? null, codexHome, mcpServers };
}
