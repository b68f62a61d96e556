import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SeatSettings } from '../../config/config.ts';
import { scratchFolder } from '../../process/scratch.ts';
import type { Seat, SeatAccess } from '../seat.ts';
import type { ModelList } from '../stdio/models.ts';
import { systemPrompt } from '../stdio/system-prompt.ts';
import type { AgentLaunch } from './agent.ts';
import { readGeminiAccount } from './gemini-account.ts';
import { agentSeat } from './seat.ts';
import type { SessionOffer } from './session.ts';

const READ_TOOLS = ['read_file', 'list_directory', 'glob', 'grep_search'];
const EDIT_TOOLS = ['write_file', 'replace'];

export function geminiSeat(name: string, settings: SeatSettings): Seat {
  const traits = {
    name,
    label: name,
    vendor: settings.vendor ?? 'google',
    model: settings.model ?? null,
    models: [],
    searches: true,
    contextTokens: settings.context_tokens ?? 1_000_000,
  };
  // A start takes a second, so a conversation without files uses the warm reader, in an empty folder.
  return agentSeat(traits, settings, {
    describe: (access) => geminiLaunch(settings, access),
    processFor: (access) => (access === 'none' ? 'read' : access),
    listModels: geminiModels,
  });
}

/** Its default, `auto`, is no model: the description names those that it chooses from, which go first. */
export function geminiModels({ models }: SessionOffer): ModelList {
  const available = models?.availableModels ?? [];
  const current = models?.currentModelId;
  const router = available.find(({ modelId }) => modelId.startsWith('auto'));
  const real = available.filter(({ modelId }) => !modelId.startsWith('auto'));
  const routed = real.filter(({ name }) => name && router?.description?.split(/[\s,]+/).includes(name));
  const configured = current?.startsWith('auto') ? null : current;
  const offered = [...new Set([configured ?? [], [...routed, ...real].map(({ modelId }) => modelId)].flat())];
  // It also takes a model's tier, such as `flash`.
  const known = available.flatMap(({ modelId, name }) => [
    modelId,
    name ?? modelId,
    modelId.replace(/^gemini-[\d.]+-|-preview.*$/g, ''),
  ]);
  return { offered, known, configured };
}

export function geminiLaunch(settings: SeatSettings, access: SeatAccess): AgentLaunch {
  const { env, payer, ...remedies } = readGeminiAccount(settings);
  const folder = scratchFolder('gemini');
  const [policyFile, promptFile] = [join(folder, 'policy.toml'), join(folder, 'system.md')];
  writeFileSync(policyFile, policy(access));
  writeFileSync(promptFile, systemPrompt(access));
  return {
    program: {
      label: 'Gemini',
      command: settings.command ?? ['gemini'],
      installRemedy: 'Install it with `npm install -g @google/gemini-cli`.',
      ...remedies,
    },
    // Both policy flags, since a machine with system policies ignores the admin one.
    args: [
      '--acp',
      '--admin-policy',
      policyFile,
      '--policy',
      policyFile,
      '-e',
      'none',
      '--allowed-mcp-server-names',
      'none',
    ],
    env: {
      ...env,
      GEMINI_CLI_TRUST_WORKSPACE: 'false',
      GEMINI_CLI_NO_RELAUNCH: 'true',
      GEMINI_SYSTEM_MD: promptFile,
      NO_BROWSER: 'true',
      // After an API error it leaves a report there that holds the prompt.
      TMPDIR: folder,
      TEMP: folder,
    },
    payer,
  };
}

/** No approval mode is read-only, and a user's `tools.allowed` skips the asking. A policy outranks both. */
function policy(access: SeatAccess): string {
  const rule = (tools: string | string[], decision: string, priority: number): string =>
    `[[rule]]\ntoolName = ${JSON.stringify(tools)}\ndecision = "${decision}"\npriority = ${priority}\n`;
  return [
    rule('*', 'deny', 900),
    rule(access === 'web' ? ['google_web_search'] : READ_TOOLS, 'allow', 950),
    access === 'write' ? rule(EDIT_TOOLS, 'ask_user', 950) : '',
  ].join('');
}
