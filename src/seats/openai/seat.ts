import * as z from 'zod';
import type { SeatSettings } from '../../config/config.ts';
import { createNegotiator } from '../http/negotiate.ts';
import { inQueue } from '../http/queue.ts';
import { type ChatReply, concludeReply } from '../http/reply.ts';
import { hostOf, isLocal, query } from '../http/send.ts';
import { type Server, serverAt } from '../http/server.ts';
import type { JsonSchema, Seat, TurnRequest } from '../seat.ts';
import { failed, statelessSeat, type TakeTurn } from '../stateless.ts';
import { listModels, nameAModel } from './models.ts';
import { fixedFields, listsOwnModels, makerOf, negotiableFields, providerOf } from './request.ts';
import { readCompletion } from './stream.ts';

const USUAL_WINDOW = 128_000;
const PROBE_MS = 1500;
const LISTING_MS = 5000;

const llamaProperties = z.object({
  default_generation_settings: z.object({ n_ctx: z.number().positive() }).optional().catch(undefined),
  total_slots: z.number().positive().optional().catch(undefined),
});

/** Any server that speaks OpenAI's chat completions. */
export function openaiSeat(name: string, settings: SeatSettings): Seat {
  const server = openaiServer(settings);
  const provider = providerOf(name, hostOf(server.url));
  const picksModel = !settings.model && listsOwnModels(provider);
  const notices = new Set<string>();
  const negotiate = createNegotiator(name, notices);
  let parallel = settings.parallel ?? null;
  let limits: Promise<void> | undefined;

  async function learnLimits(): Promise<void> {
    const { window, slots } = await readLimits(server);
    seat.contextTokens = settings.context_tokens ?? window ?? seat.contextTokens;
    parallel ??= slots ?? null;
  }

  function complete(request: TurnRequest, schema: JsonSchema, model: string | null): Promise<ChatReply> {
    const fields = negotiableFields(provider, { prompt: request.prompt, schema, effort: settings.effort });
    return inQueue(server.url, parallel, request, (onProgress) =>
      negotiate(model, fields, (agreed) =>
        server.ask('/chat/completions', { ...fixedFields(provider, model), ...agreed }, request.signal, (response) =>
          readCompletion(response, onProgress),
        ),
      ),
    );
  }

  const takeTurn: TakeTurn = async (request, { schema, model: named }) => {
    const unset = server.lacksCredentials();
    if (unset) return failed(unset);
    // A resumed run has had no survey.
    await seat.survey?.(named);
    const model = named ?? seat.model;
    let reply = await complete(request, schema, model);
    if (reply.error?.kind === 'model_unknown') {
      const { models } = await listModels(server, AbortSignal.any([request.signal, AbortSignal.timeout(LISTING_MS)]));
      const [only] = model === null && models.length === 1 ? models : [];
      if (only) reply = await complete(request, schema, only.id);
      else if (models.length > 0) reply.error.remedy = nameAModel(name, models);
    }
    return { ...concludeReply(reply), payer: server.payer };
  };

  const seat: Seat = {
    name,
    label: name,
    vendor: settings.vendor ?? makerOf(provider, settings.model ?? null),
    model: settings.model ?? null,
    picksModel,
    models: [],
    notices,
    readsFiles: false,
    searches: false,
    builds: false,
    contextTokens: settings.context_tokens ?? USUAL_WINDOW,
    async survey(named) {
      limits ??= learnLimits();
      await limits;
      if (!picksModel || named || seat.model) return;
      const { models } = await listModels(server, AbortSignal.timeout(LISTING_MS));
      const [best] = models;
      if (!best) return;
      seat.model = best.id;
      seat.models = models.map(({ id }) => id);
      seat.contextTokens = settings.context_tokens ?? Math.min(seat.contextTokens, best.context_length ?? USUAL_WINDOW);
    },
    vendorOf: (model) => settings.vendor ?? makerOf(provider, model),
    ...statelessSeat(takeTurn),
  };
  return seat;
}

export function openaiServer(settings: SeatSettings): Server {
  const url = (settings.base_url ?? '').replace(/\/chat\/completions\/*(?=\?|$)/, '');
  return serverAt(url, settings, "Start the server, or correct the seat's `base_url`.");
}

/** llama.cpp tells its window and its slots at /props, and Ollama has one slot. Only a self-hosted server is asked. */
async function readLimits(server: Server): Promise<{ window?: number; slots?: number }> {
  if (!isLocal(server.url) && !server.url.startsWith('http:')) return {};
  const ask = <T>(path: string, schema: z.ZodType<T>): Promise<T | undefined> =>
    query({ ...server.at(''), url: new URL(path, server.url).href, signal: AbortSignal.timeout(PROBE_MS) }, schema);
  const [llama, ollama] = await Promise.all([
    ask('/props', llamaProperties),
    ask('/api/tags', z.object({ models: z.array(z.unknown()) })),
  ]);
  return { window: llama?.default_generation_settings?.n_ctx, slots: llama?.total_slots ?? (ollama && 1) };
}
