import { existsSync } from 'node:fs';
import { count } from '../../common/text.ts';
import type { SeatSettings } from '../../config/config.ts';
import { findProgram } from '../../process/find-program.ts';
import { GET_ANTIGRAVITY, isAntigravity } from '../acp/antigravity.ts';
import { PULL_A_MODEL, type SeatDescription } from '../catalogue.ts';
import { CHECK_COMMAND } from '../command/seat.ts';
import { hostOf } from '../http/send.ts';
import type { Server } from '../http/server.ts';
import { listChatModels, ollamaServer, readVersion, readWindow, START_OLLAMA } from '../ollama/server.ts';
import { openaiServer } from '../openai/seat.ts';
import type { Probe } from './health.ts';

/** Whether a seat's program, key or server is there. It starts no process, so detection can ask as well as the doctor. */
export async function lookForSeat({ type, settings, setup }: SeatDescription): Promise<Probe> {
  if (type === 'openai') return probeApi(settings);
  if (type === 'ollama') return probeOllama(settings, setup?.install);
  const command = settings.command ?? [type];
  const [program = ''] = command;
  if (findProgram(program)) return type === 'command' ? probeCommand(command) : { status: 'ok', detail: 'installed' };
  const detail = setup ? 'not installed' : `${program} was not found`;
  const fix = setup?.install ?? (isAntigravity(command) ? GET_ANTIGRAVITY : CHECK_COMMAND);
  return { status: 'absent', installed: false, detail, fix };
}

function probeApi(settings: SeatSettings): Probe {
  const server = openaiServer(settings);
  return probeCredentials(server) ?? { status: 'ok', detail: `calls ${hostOf(server.url)}`, payer: server.payer };
}

function probeCredentials(server: Server): Probe | null {
  const unset = server.lacksCredentials();
  return unset && { status: 'absent', logged_in: false, detail: unset.detail, fix: unset.remedy };
}

async function probeOllama(settings: SeatSettings, install: string | undefined): Promise<Probe> {
  const server = ollamaServer(settings);
  const unset = probeCredentials(server);
  if (unset) return unset;
  const signal = AbortSignal.timeout(5000);
  const models = await listChatModels(server, signal);
  if (!models) {
    const installed = findProgram('ollama') !== null;
    const fix = installed ? START_OLLAMA : (install ?? START_OLLAMA);
    return { status: 'absent', installed, detail: `not running at ${hostOf(server.url)}`, fix };
  }
  const facts = { installed: true, version: await readVersion(server, signal) };
  const model = settings.model ?? models[0];
  if (!model) return { ...facts, status: 'absent', detail: 'has no local chat model', fix: PULL_A_MODEL };
  if (!models.includes(model) && (await readWindow(server, model, signal)) === undefined) {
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
