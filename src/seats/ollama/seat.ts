import type { SeatSettings } from '../../config/config.ts';
import { nearestEffort } from '../../config/effort.ts';
import { PULL_A_MODEL } from '../catalogue.ts';
import { type Failure, failure } from '../failure.ts';
import { connectionFailure, readRefusal } from '../http/errors.ts';
import { type ChatReply, chatMessages, concludeReply } from '../http/reply.ts';
import { hostOf, send } from '../http/send.ts';
import type { Seat } from '../seat.ts';
import { failed, statelessSeat, type TakeTurn } from '../stateless.ts';
import { listChatModels, ollamaUrl, readWindow } from './server.ts';
import { readChat } from './stream.ts';

/** A window takes memory, so shards are cut for this one even when the model could take more. */
const USUAL_WINDOW = 32_768;
const ANSWER_TOKENS = 8192;
const PROBE_MS = 2000;

export const START_OLLAMA = 'Start Ollama with `ollama serve`, or set OLLAMA_HOST.';

/** Ollama on its native API: the OpenAI-compatible one cuts a long prompt short and still answers 200. */
export function ollamaSeat(name: string, settings: SeatSettings): Seat {
  const url = ollamaUrl(settings);
  const { effort } = settings;
  let listing: Promise<string[] | null> | undefined;

  const takeTurn: TakeTurn = async ({ prompt, signal, onProgress }, { schema, model: named }) => {
    const model = named ?? seat.model ?? (await chooseModel(url, signal));
    if (typeof model !== 'string') return failed(model);
    const window = settings.context_tokens ?? fitWindow(prompt, await readWindow(url, model, signal));
    const body = {
      model,
      messages: chatMessages(prompt, schema),
      format: schema,
      think: effort && effort !== 'none' && nearestEffort(effort, ['low', 'medium', 'high']),
      stream: true,
      truncate: false,
      shift: false,
      options: { num_ctx: window },
    };
    const reply = await send<ChatReply>({ url: `${url}/api/chat`, body, signal }, async (response) =>
      response.status === 200 ? readChat(response, onProgress) : { text: '', error: await readRefusal(response) },
    ).catch((error: unknown) => ({ text: '', error: connectionFailure(error, url, START_OLLAMA) }));
    const remedies: Partial<Record<Failure['kind'], string>> = {
      model_unknown: `Run \`ollama pull ${model}\`, or name an installed model as ${name}:MODEL.`,
      logged_out: 'Run `ollama signin`, or name a local model.',
    };
    const error = reply.error && { ...reply.error, remedy: remedies[reply.error.kind] ?? reply.error.remedy };
    return concludeReply({ ...reply, error });
  };

  const seat: Seat = {
    name,
    label: name,
    vendor: settings.vendor ?? 'ollama',
    model: settings.model ?? null,
    models: [],
    readsFiles: false,
    searches: false,
    builds: false,
    contextTokens: settings.context_tokens ?? USUAL_WINDOW,
    async survey(named) {
      listing ??= listChatModels(url, AbortSignal.timeout(PROBE_MS));
      const installed = await listing;
      if (!installed) return;
      seat.model = settings.model ?? installed[0] ?? null;
      seat.models = settings.model ? [settings.model] : installed;
      const model = named ?? seat.model;
      if (!model || settings.context_tokens) return;
      const window = await readWindow(url, model, AbortSignal.timeout(PROBE_MS));
      seat.contextTokens = Math.min(seat.contextTokens, window ?? USUAL_WINDOW);
    },
    ...statelessSeat(takeTurn),
  };
  return seat;
}

async function chooseModel(url: string, signal: AbortSignal): Promise<string | Failure> {
  const installed = await listChatModels(url, signal);
  if (!installed) return failure('not_installed', `no Ollama answers at ${hostOf(url)}`, START_OLLAMA);
  return installed[0] ?? failure('model_unknown', 'Ollama has no local chat model', `Run \`${PULL_A_MODEL}\`.`);
}

/** Each change of window makes Ollama load the model again, so it grows by doubling, and only when the prompt needs it. */
function fitWindow(prompt: string, most = USUAL_WINDOW): number {
  const needed = Buffer.byteLength(prompt) / 3 + ANSWER_TOKENS;
  return Math.min(most, Math.max(USUAL_WINDOW, 2 ** Math.ceil(Math.log2(needed))));
}
