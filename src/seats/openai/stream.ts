import { createParser } from 'eventsource-parser';
import * as z from 'zod';
import { parseJson } from '../../common/json.ts';
import { readApiError } from '../http/errors.ts';
import { BROKEN_LINE, type ChatReply } from '../http/reply.ts';
import type { HttpResponse } from '../http/send.ts';
import type { TurnRequest } from '../seat.ts';

const text = z.string().nullish();
const amount = z.number().nullish();
const part = z.union([
  z.string(),
  z.object({ type: text, text: z.unknown().optional(), thinking: z.unknown().optional() }),
]);
const anything = z.unknown().optional();
const message = z
  .object({ content: z.union([part, z.array(part)]).nullish(), reasoning: anything, reasoning_content: anything })
  .nullish();
const usage = z
  .object({
    prompt_tokens: amount,
    completion_tokens: amount,
    prompt_cache_hit_tokens: amount,
    prompt_tokens_details: z.object({ cached_tokens: amount }).nullish(),
    cost: amount,
  })
  .nullish()
  .catch(null);
const chunk = z.object({
  model: text,
  error: anything,
  usage,
  choices: z.array(z.object({ delta: message, message, finish_reason: text, error: anything, usage })).nullish(),
});

/** Reads a chat completion, whether the server streams it as asked or sends it whole. Its content type may say either. */
export async function readCompletion(
  response: HttpResponse,
  onProgress: TurnRequest['onProgress'],
): Promise<ChatReply> {
  const reply: ChatReply = { text: '' };
  const fail = (error: unknown): void => {
    if (!reply.error) Object.assign(reply, readApiError(error, response));
  };
  const add = (json: string): void => {
    const { data } = chunk.safeParse(parseJson(json));
    const problem = data?.error ?? data?.choices?.[0]?.error;
    if (problem) fail(problem);
    if (data) addChunk(reply, data, onProgress);
    else reply.error ??= BROKEN_LINE;
  };
  let done = false;
  const parser = createParser({
    onEvent({ data }) {
      if (data.trim() === '[DONE]') done = true;
      else if (data.trim()) add(data);
    },
    onComment() {
      if (!reply.text) onProgress({ type: 'activity', activity: 'waiting for the model' });
    },
    // Older llama.cpp reports an error on an `error:` line, which is no field of the standard.
    onError({ field, value = '' }) {
      if (field === 'error') fail(parseJson(value) ?? value);
    },
  });
  let whole = '';
  for await (const piece of response.chunks) {
    if (whole === '' || whole.startsWith('{')) whole = (whole + piece).trimStart();
    if (!whole.startsWith('{')) parser.feed(piece);
    if (done || reply.error) return reply;
  }
  if (whole.startsWith('{')) add(whole);
  else parser.feed('\n\n');
  return reply;
}

function addChunk(reply: ChatReply, data: z.output<typeof chunk>, onProgress: TurnRequest['onProgress']): void {
  const choice = data.choices?.[0];
  const said = choice?.delta ?? choice?.message;
  const parts = [said?.content ?? []].flat();
  // Some servers send the same thinking under both names.
  const thoughts = [said?.reasoning || said?.reasoning_content, ...parts.filter((one) => textOf(one) === null)];
  if (thoughts.some(Boolean)) onProgress({ type: 'thought', text: thoughtOf(thoughts) });
  const written = parts.map(textOf).join('');
  reply.text += written;
  if (written) onProgress({ type: 'text', text: written });
  reply.finish = choice?.finish_reason || reply.finish;
  reply.model = data.model || reply.model;

  const used = data.usage ?? choice?.usage;
  if (!used) return;
  reply.usage = {
    input: used.prompt_tokens ?? 0,
    cached: used.prompt_cache_hit_tokens ?? used.prompt_tokens_details?.cached_tokens ?? 0,
    output: used.completion_tokens ?? 0,
    cost: used.cost ?? null,
  };
}

/** Thinking comes as text, or as parts that hold it. */
function thoughtOf(given: unknown): string {
  if (Array.isArray(given)) return given.map(thoughtOf).join('');
  const { data = '' } = part.safeParse(given);
  return typeof data === 'string' ? data : thoughtOf(data.thinking ?? data.text);
}

/** Null for a part that is not the answer, such as reasoning. */
function textOf(given: z.output<typeof part>): string | null {
  if (typeof given === 'string') return given;
  return /^(output_)?text$/.test(given.type ?? 'text') && typeof given.text === 'string' ? given.text : null;
}
