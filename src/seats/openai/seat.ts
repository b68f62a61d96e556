import * as z from 'zod';
import { parseJson } from '../../common/json.ts';
import type { SeatSettings } from '../../config/config.ts';
import { type Failure, failure } from '../failure.ts';
import { connectionFailure, readRefusal } from '../http/errors.ts';
import { type ChatReply, concludeReply } from '../http/reply.ts';
import { hostOf, isLocal, readText, send } from '../http/send.ts';
import type { Seat } from '../seat.ts';
import { failed, statelessSeat, type TakeTurn } from '../stateless.ts';
import { type AnswerFormat, completionRequest, formatsOf, makerOf, providerOf, refusesFormat } from './request.ts';
import { readCompletion } from './stream.ts';

const llamaProperties = z.object({ default_generation_settings: z.object({ n_ctx: z.number().positive() }) });

/** Any server that speaks OpenAI's chat completions. */
export function openaiSeat(name: string, settings: SeatSettings): Seat {
  const base = (settings.base_url ?? '').replace(/(\/chat\/completions)?\/*$/, '');
  const provider = providerOf(name, hostOf(base));
  const variable = settings.api_key_env;
  const refused = new Set<`${string} ${AnswerFormat}`>();

  const takeTurn: TakeTurn = async ({ prompt, signal, onProgress }, { schema, model: named }) => {
    const key = readKey(settings);
    if (variable && !key) return failed(failure('logged_out', `${variable} is not set`, keyRemedy(variable)));
    const model = named ?? settings.model ?? null;
    let reply: ChatReply = { text: '' };
    for (const format of formatsOf(provider).filter((candidate) => !refused.has(`${model} ${candidate}`))) {
      const body = completionRequest(provider, { model, effort: settings.effort, prompt, schema, format });
      reply = await send({ url: `${base}/chat/completions`, body, key, signal }, async (response) =>
        response.status === 200
          ? readCompletion(response, onProgress)
          : { text: '', error: await readRefusal(response) },
      ).catch((error: unknown) => ({
        text: '',
        error: connectionFailure(error, base, "Start the server, or correct the seat's `base_url`."),
      }));
      if (format === 'text' || reply.text || !reply.error || !refusesFormat(reply.error)) break;
      refused.add(`${model} ${format}`);
    }
    return { ...concludeReply({ ...reply, error: reply.error && explainKey(reply.error, settings) }), payer: variable };
  };

  const seat: Seat = {
    name,
    label: name,
    vendor: settings.vendor ?? makerOf(provider, settings.model ?? null),
    model: settings.model ?? null,
    models: [],
    readsFiles: false,
    searches: false,
    builds: false,
    contextTokens: settings.context_tokens ?? 128_000,
    async survey() {
      seat.contextTokens =
        settings.context_tokens ?? (await localWindow(base, readKey(settings))) ?? seat.contextTokens;
    },
    vendorOf: (model) => settings.vendor ?? makerOf(provider, model),
    ...statelessSeat(takeTurn),
  };
  return seat;
}

export function readKey({ api_key_env }: SeatSettings): string | undefined {
  return api_key_env && process.env[api_key_env]?.trim();
}

export function keyRemedy(variable: string | undefined): string {
  return variable ? `Set ${variable} to a valid key.` : "Name the key's variable in the seat's `api_key_env`.";
}

/** Some servers quote the key that they refuse. */
function explainKey(problem: Failure, settings: SeatSettings): Failure {
  const key = readKey(settings);
  return {
    ...problem,
    detail: key && key.length >= 8 ? problem.detail.replaceAll(key, '[key]') : problem.detail,
    remedy: problem.kind === 'logged_out' ? keyRemedy(settings.api_key_env) : problem.remedy,
  };
}

/** llama.cpp often runs with a small window, and tells it at /props. */
async function localWindow(base: string, key: string | undefined): Promise<number | undefined> {
  if (!isLocal(base)) return undefined;
  const url = new URL('/props', base).href;
  const text = await send({ url, key, signal: AbortSignal.timeout(1500) }, readText).catch(() => '');
  return llamaProperties.safeParse(parseJson(text)).data?.default_generation_settings.n_ctx;
}
