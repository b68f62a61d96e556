import { once } from 'node:events';
import { connect } from 'node:net';
import * as z from 'zod';
import { parseJson } from '../../common/json.ts';
import type { SeatSettings } from '../../config/config.ts';
import { isLocal, readText, send } from '../http/send.ts';

const NOT_FOR_CHAT = /embed|rerank|guard|bert|ocr|[-:](base|text)\b/i;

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
  const given = (base_url ?? process.env.OLLAMA_HOST ?? '').trim().replace(/(\/v1|\/api)?\/*$/, '');
  const [, scheme, host = '', port, path = ''] = /^(\w+:\/\/)?(\[.*\]|[^:/]*)(:\d+)?(.*)$/.exec(given) ?? [];
  const reachable = ['', '0.0.0.0', '[::]'].includes(host) ? '127.0.0.1' : host;
  return `${scheme ?? 'http://'}${reachable}${port ?? (scheme ? '' : ':11434')}${path}`;
}

/**
 * The models that may sit without being named, largest first; null when no Ollama answers.
 * Cloud models are left out, since they send the code away and may cost money.
 */
export async function listChatModels(url: string, signal: AbortSignal): Promise<string[] | null> {
  if (isLocal(url) && !(await isListening(new URL(url), signal))) return null;
  const installed = (await query({ url: `${url}/api/tags`, signal }, tags))?.models;
  if (!installed) return null;
  return installed
    .filter(({ name, details }) => !NOT_FOR_CHAT.test(`${name} ${details?.family ?? ''}`))
    .filter(({ name, remote_host }) => !remote_host && !/[-:]cloud$/.test(name))
    .filter(({ digest }, index, all) => !digest || all.findIndex((other) => other.digest === digest) === index)
    .sort((a, b) => b.size - a.size)
    .map(({ name }) => name);
}

/** The most tokens that the model was trained to take. */
export async function readWindow(url: string, model: string, signal: AbortSignal): Promise<number | undefined> {
  const info = (await query({ url: `${url}/api/show`, body: { model }, signal }, shown))?.model_info ?? {};
  const length = Object.entries(info).find(([key]) => /^[^.]+\.context_length$/.test(key))?.[1];
  return typeof length === 'number' ? length : undefined;
}

export async function readVersion(url: string, signal: AbortSignal): Promise<string | undefined> {
  return (await query({ url: `${url}/api/version`, signal }, z.object({ version: z.string() })))?.version;
}

async function query<T>(request: Parameters<typeof send>[0], schema: z.ZodType<T>): Promise<T | undefined> {
  return schema.safeParse(parseJson(await send(request, readText).catch(() => ''))).data;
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
