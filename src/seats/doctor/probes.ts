import { existsSync } from 'node:fs';
import { count } from '../../common/text.ts';
import type { SeatSettings } from '../../config/config.ts';
import { findProgram } from '../../process/find-program.ts';
import { launch } from '../../process/launch.ts';
import { scratchFolder } from '../../process/scratch.ts';
import { checkLogin as checkAgentLogin } from '../acp/login.ts';
import { PULL_A_MODEL, type SeatDescription, TESTED_VERSIONS } from '../catalogue.ts';
import { checkLogin as checkClaudeLogin } from '../claude/login.ts';
import { checkLogin as checkCodexLogin } from '../codex/login.ts';
import { CHECK_COMMAND } from '../command/seat.ts';
import { seatEnvironment } from '../environment.ts';
import { hostOf } from '../http/send.ts';
import { START_OLLAMA } from '../ollama/seat.ts';
import { listChatModels, ollamaUrl, readVersion, readWindow } from '../ollama/server.ts';
import { keyRemedy, readKey } from '../openai/seat.ts';
import type { Probe } from './health.ts';

const LIMIT_MS = 15_000;
const LOGIN_CHECKS = {
  gemini: checkAgentLogin,
  acp: checkAgentLogin,
  codex: checkCodexLogin,
  claude: checkClaudeLogin,
};

/** All that can be learnt about a seat without asking a model. */
export async function probeSeat({ type, settings, setup }: SeatDescription): Promise<Probe> {
  if (type === 'openai') return probeApi(settings);
  if (type === 'ollama') return probeOllama(settings, setup?.install);

  const command = settings.command ?? [type];
  const [program = ''] = command;
  if (!findProgram(program)) {
    const detail = setup ? 'not installed' : `${program} was not found`;
    return { status: 'absent', installed: false, detail, fix: setup?.install ?? CHECK_COMMAND };
  }
  if (type === 'command') return probeCommand(command);

  const [version, login] = await Promise.all([
    askVersion(type === 'acp' ? [program] : command, settings),
    LOGIN_CHECKS[type](settings),
  ]);
  const tested = TESTED_VERSIONS[type] ?? null;
  const facts = { installed: true, version, tested_version: tested, logged_in: login.ok, fix: login.fix };
  if (login.ok === false) return { ...facts, status: 'problem', detail: 'not logged in' };
  if (login.ok === null) return { ...facts, status: 'problem', detail: 'did not get ready' };
  const ready = { ...facts, payer: login.payer, detail: 'logged in' };
  const isOlder = version && tested && version.localeCompare(tested, 'en', { numeric: true }) < 0;
  return isOlder
    ? { ...ready, status: 'warning', detail: 'logged in, but older than the tested version', fix: setup?.install }
    : { ...ready, status: 'ok' };
}

function probeApi(settings: SeatSettings): Probe {
  const { api_key_env: variable, base_url = '' } = settings;
  if (variable && !readKey(settings)) {
    return { status: 'absent', logged_in: false, detail: `${variable} is not set`, fix: keyRemedy(variable) };
  }
  return { status: 'ok', detail: `calls ${hostOf(base_url)}`, payer: variable };
}

async function probeOllama(settings: SeatSettings, install: string | undefined): Promise<Probe> {
  const url = ollamaUrl(settings);
  const signal = AbortSignal.timeout(5000);
  const models = await listChatModels(url, signal);
  if (!models) {
    const installed = findProgram('ollama') !== null;
    const fix = installed ? START_OLLAMA : (install ?? START_OLLAMA);
    return { status: 'absent', installed, detail: `not running at ${hostOf(url)}`, fix };
  }
  const facts = { installed: true, version: await readVersion(url, signal) };
  const model = settings.model ?? models[0];
  if (!model) return { ...facts, status: 'absent', detail: 'has no local chat model', fix: PULL_A_MODEL };
  if (!models.includes(model) && (await readWindow(url, model, signal)) === undefined) {
    return { ...facts, status: 'problem', detail: `does not have ${model}`, fix: `ollama pull ${model}` };
  }
  return { ...facts, status: 'ok', detail: `uses ${model}; has ${count(models.length, 'local chat model')}` };
}

/** The user's program is not started, since any start may be a paid call. */
function probeCommand(command: readonly string[]): Probe {
  const missing = command
    .slice(1)
    .find((word) => /^[^\s=-][^\s=]*\.([cm]?[jt]s|py|rb|sh|ps1)$/.test(word) && !existsSync(word));
  return missing
    ? { status: 'problem', installed: false, detail: `${missing} was not found`, fix: CHECK_COMMAND }
    : { status: 'ok', installed: true, detail: `runs ${command.join(' ')}` };
}

async function askVersion(command: readonly string[], settings: SeatSettings): Promise<string | null> {
  const env = seatEnvironment(null, settings.env);
  const child = launch({ command: [...command, '--version'], cwd: scratchFolder('empty'), env });
  const deadline = setTimeout(() => void child.stop(), LIMIT_MS);
  let output = '';
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    output = (output + text).slice(0, 1000);
  });
  child.stdin.end();
  await child.exited;
  clearTimeout(deadline);
  return /\d+\.\d+\.\d+/.exec(output)?.[0] ?? null;
}
