import * as z from 'zod';
import { parseJson } from '../../common/json.ts';
import { oneLine } from '../../common/text.ts';
import type { Failure } from '../failure.ts';
import { isForChat } from '../http/chat-models.ts';
import { readText } from '../http/send.ts';
import type { Server } from '../http/server.ts';

const tokens = z.number().positive().optional().catch(undefined);
const entries = z.array(z.object({ id: z.string(), owned_by: z.unknown().optional(), context_length: tokens }));
const list = z.union([entries, z.object({ data: entries }).transform(({ data }) => data)]);

export type ListedModel = z.output<typeof entries>[number];

/** No models and no error: the server has no such list. */
export interface Listing {
  /** Those that can chat, strongest first. */
  models: ListedModel[];
  error?: Failure;
}

const MOST_NAMED = 6;

export async function listModels(server: Server, signal: AbortSignal): Promise<Listing> {
  const unset = server.lacksCredentials();
  if (unset) return { models: [], error: unset };
  const { text, error, complaint } = await server.ask('/models', undefined, signal, async (response) => ({
    text: await readText(response),
  }));
  const models = (list.safeParse(parseJson(text)).data ?? []).filter(({ id }) => isForChat(id));
  // A key may be good for chat and not for the list.
  const isWrongKey = complaint?.status === 401 && !/scope|permission/i.test(complaint.text);
  return {
    models: models.sort((one, other) => versionOf(other.id) - versionOf(one.id) || tierOf(other.id) - tierOf(one.id)),
    error: !complaint || isWrongKey ? error : undefined,
  };
}

/** The remedy for a model that the server lacks. */
export function nameAModel(seat: string, models: readonly ListedModel[]): string {
  const names = models.slice(0, MOST_NAMED).map(({ id }) => oneLine(id, 60));
  const more = models.length > MOST_NAMED ? ` and ${models.length - MOST_NAMED} more` : '';
  return `Name a model as ${seat}:MODEL, or in the seat's \`model\`. The server lists ${names.join(', ')}${more}.`;
}

/** The 2.6 of "k2.6" and the 4 of "v4", but no size, window or date. */
function versionOf(id: string): number {
  return Number(/(?<![\d.])\d{1,2}(\.\d+)?(?![\d.bk])/i.exec(id)?.[0] ?? 0);
}

function tierOf(id: string): number {
  const isLesser = /\b(flash|mini|lite|small|turbo|highspeed|preview|exp|vision)\b/i.test(id);
  return Number(/\b(pro|max|large)\b/i.test(id)) - Number(isLesser);
}
