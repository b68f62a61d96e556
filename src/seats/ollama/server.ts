import { once } from 'node:events';
import { connect } from 'node:net';
import * as z from 'zod';
import type { SeatSettings } from '../../config/config.ts';
import { isForChat } from '../http/chat-models.ts';
import { isLocal, query } from '../http/send.ts';
import type { Server } from '../http/server.ts';
import { serverAt } from '../http/server.ts';

export const START_OLLAMA = 'Start Ollama with `ollama serve`, or set OLLAMA_HOST.';

const tags = z.object({
  models: z.array(
    z.object({
      name: z.string(),
      size: z.number().default(0),
      digest: z.string().optional(),
      remote_host: z.string().optional(),
      details: z.object({ family: z.string().optional() }).optional(),
    }),
  ),
});
const shown = z.object({ model_info: z.record(z.string(), z.unknown()) });

/** Reads the address as Ollama does: OLLAMA_HOST may lack a scheme, a host or a port, and may be the address to listen on. */
export function ollamaUrl({ base_url }: SeatSettings): string {
  const given = (base_url ?? process.env.OLLAMA_HOST ?? '').trim().replace(/(\/v1|\/api)?\/*(?=\?|$)/, '');
  const [, scheme, host = '', port, path = ''] = /^(\w+:\/\/)?(\[.*\]|[^:/?]*)(:\d+)?(.*)$/.exec(given) ?? [];
  const reachable = ['', '0.0.0.0', '[::]'].includes(host) ? '127.0.0.1' : host;
  return `${scheme ?? 'http://'}${reachable}${port ?? (scheme ? '' : ':11434')}${path}`;
}

export function ollamaServer(settings: SeatSettings): Server {
  return serverAt(ollamaUrl(settings), settings, START_OLLAMA);
}

export function isCloudModel(name: string): boolean {
  return /[-:]cloud$/.test(name);
}

/**
 * The models that may sit without being named, largest first; null when no Ollama answers.
 * Cloud models are left out, since they send the code away and may cost money.
 */
export async function listChatModels(server: Server, signal: AbortSignal): Promise<string[] | null> {
  const { url } = server;
  if (isLocal(url) && !(await isListening(new URL(url), signal))) return null;
  const installed = (await query({ ...server.at('/api/tags'), signal }, tags))?.models;
  if (!installed) return null;
  return installed
    .filter(({ name, details }) => isForChat(`${name} ${details?.family ?? ''}`))
    .filter(({ name, remote_host }) => !remote_host && !isCloudModel(name))
    .filter(({ digest }, index, all) => !digest || all.findIndex((other) => other.digest === digest) === index)
    .sort((a, b) => b.size - a.size)
    .map(({ name }) => name);
}

/** The most tokens that the model was trained to take. */
export async function readWindow(server: Server, model: string, signal: AbortSignal): Promise<number | undefined> {
  const info = (await query({ ...server.at('/api/show'), body: { model }, signal }, shown))?.model_info ?? {};
  const length = Object.entries(info).find(([key]) => /^[^.]+\.context_length$/.test(key))?.[1];
  return typeof length === 'number' ? length : undefined;
}

export async function readVersion(server: Server, signal: AbortSignal): Promise<string | undefined> {
  return (await query({ ...server.at('/api/version'), signal }, z.object({ version: z.string() })))?.version;
}

/** Most machines have no Ollama, and this finds that out without loading an HTTP client. */
async function isListening({ hostname, port, protocol }: URL, signal: AbortSignal): Promise<boolean> {
  const socket = connect(Number(port || (protocol === 'https:' ? 443 : 80)), hostname.replace(/^\[|\]$/g, ''));
  return once(socket, 'connect', { signal })
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}
