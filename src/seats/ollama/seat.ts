import type { SeatSettings } from '../../config/config.ts';
import type { Effort } from '../../config/effort.ts';
import { COMMON_EFFORTS, nearestEffort } from '../../config/effort.ts';
import { PULL_A_MODEL } from '../catalogue.ts';
import { type Failure, failure } from '../failure.ts';
import type { Negotiable } from '../http/negotiate.ts';
import { createNegotiator } from '../http/negotiate.ts';
import { inQueue } from '../http/queue.ts';
import { concludeReply, messagesField } from '../http/reply.ts';
import { hostOf } from '../http/send.ts';
import type { Server } from '../http/server.ts';
import type { Seat } from '../seat.ts';
import { failed, statelessSeat, type TakeTurn } from '../stateless.ts';
import { isCloudModel, listChatModels, ollamaServer, readWindow, START_OLLAMA } from './server.ts';
import { readChat } from './stream.ts';

/** A window takes memory, so shards are cut for this one even when the model could take more. */
const USUAL_WINDOW = 32_768;
const ANSWER_TOKENS = 8192;
const PROBE_MS = 2000;

/** Ollama on its native API: the OpenAI-compatible one cuts a long prompt short and still answers 200. */
export function ollamaSeat(name: string, settings: SeatSettings): Seat {
  const server = ollamaServer(settings);
  const notices = new Set<string>();
  const negotiate = createNegotiator(name, notices);
  let listing: Promise<string[] | null> | undefined;

  const takeTurn: TakeTurn = async (request, { schema, model: named }) => {
    const { prompt, signal } = request;
    const unset = server.lacksCredentials();
    if (unset) return failed(unset);
    const model = named ?? seat.model ?? (await chooseModel(server, signal));
    if (typeof model !== 'string') return failed(model);
    const window = settings.context_tokens ?? fitWindow(prompt, await readWindow(server, model, signal));
    const body = { model, format: schema, stream: true, truncate: false, shift: false, options: { num_ctx: window } };
    const fields = { messages: messagesField(prompt, schema), effort: thinkField(settings.effort) };
    // Ollama keeps further requests waiting in silence, and does not tell how many it takes.
    const parallel = isCloudModel(model) ? Number.POSITIVE_INFINITY : 1;
    const reply = await inQueue(server.url, settings.parallel ?? parallel, request, (onProgress) =>
      negotiate(model, fields, (agreed) =>
        server.ask('/api/chat', { ...body, ...agreed }, signal, (response) => readChat(response, onProgress)),
      ),
    );
    const remedies: Partial<Record<Failure['kind'], string>> = {
      model_unknown: `Run \`ollama pull ${model}\`, or name an installed model as ${name}:MODEL.`,
      ...(!server.payer && { logged_out: 'Run `ollama signin`, or name a local model.' }),
    };
    const error = reply.error && { ...reply.error, remedy: remedies[reply.error.kind] ?? reply.error.remedy };
    return { ...concludeReply({ ...reply, error }), payer: server.payer };
  };

  const seat: Seat = {
    name,
    label: name,
    vendor: settings.vendor ?? 'ollama',
    model: settings.model ?? null,
    picksModel: !settings.model,
    models: [],
    notices,
    readsFiles: false,
    searches: false,
    builds: false,
    contextTokens: settings.context_tokens ?? USUAL_WINDOW,
    async survey(named) {
      listing ??= listChatModels(server, AbortSignal.timeout(PROBE_MS));
      const installed = await listing;
      if (!installed) return;
      seat.model = settings.model ?? installed[0] ?? null;
      seat.models = settings.model ? [settings.model] : installed;
      const model = named ?? seat.model;
      if (!model || settings.context_tokens) return;
      const window = await readWindow(server, model, AbortSignal.timeout(PROBE_MS));
      seat.contextTokens = Math.min(seat.contextTokens, window ?? USUAL_WINDOW);
    },
    ...statelessSeat(takeTurn),
  };
  return seat;
}

async function chooseModel(server: Server, signal: AbortSignal): Promise<string | Failure> {
  const installed = await listChatModels(server, signal);
  if (!installed) return failure('not_installed', `no Ollama answers at ${hostOf(server.url)}`, START_OLLAMA);
  return installed[0] ?? failure('model_unknown', 'Ollama has no local chat model', `Run \`${PULL_A_MODEL}\`.`);
}

/** Some models take a level, most only a yes or no, and some do not think at all. */
function thinkField(effort: Effort | undefined): Negotiable {
  const namedBy = /\bthink/i;
  if (effort === undefined) return { namedBy, forms: [{}] };
  if (effort === 'none') return { namedBy, forms: [{ think: false }, {}] };
  const forms = [{ think: nearestEffort(effort, COMMON_EFFORTS) }, { think: true }, {}];
  return { namedBy, forms, title: 'reasoning effort' };
}

/** Each change of window makes Ollama load the model again, so it grows by doubling, and only when the prompt needs it. */
function fitWindow(prompt: string, most = USUAL_WINDOW): number {
  const needed = Buffer.byteLength(prompt) / 3 + ANSWER_TOKENS;
  return Math.min(most, Math.max(USUAL_WINDOW, 2 ** Math.ceil(Math.log2(needed))));
}
