import { createParser } from 'eventsource-parser';
import * as z from 'zod';
import { parseJson } from '../../common/json.ts';
import { apiFailure } from '../http/errors.ts';
import { BROKEN_LINE, type ChatReply } from '../http/reply.ts';
import { type HttpResponse, readText } from '../http/send.ts';
import type { TurnRequest } from '../seat.ts';

const text = z.string().nullish();
const amount = z.number().nullish();
const message = z.object({ content: text, reasoning: text, reasoning_content: text }).nullish();
const usage = z
  .object({
    prompt_tokens: amount,
    completion_tokens: amount,
    prompt_cache_hit_tokens: amount,
    prompt_tokens_details: z.object({ cached_tokens: amount }).nullish(),
    cost: amount,
  })
  .nullish();
const error = z.unknown().optional();
const chunk = z.object({
  model: text,
  error,
  usage,
  choices: z.array(z.object({ delta: message, message, finish_reason: text, error, usage })).nullish(),
});

/** Reads a chat completion, whether the server streams it as asked or sends it whole. */
export async function readCompletion(
  response: HttpResponse,
  onProgress: TurnRequest['onProgress'],
): Promise<ChatReply> {
  const reply: ChatReply = { text: '' };
  if (response.header('content-type').includes('application/json')) {
    addChunk(reply, await readText(response), onProgress);
    return reply;
  }
  let done = false;
  const parser = createParser({
    onEvent({ data }) {
      if (data.trim() === '[DONE]') done = true;
      else if (data.trim()) addChunk(reply, data, onProgress);
    },
    onComment() {
      if (!reply.text) onProgress({ type: 'activity', activity: 'waiting for the model' });
    },
    // Older llama.cpp reports an error on an `error:` line, which is no field of the standard.
    onError({ field, value = '' }) {
      if (field === 'error') reply.error ??= apiFailure(parseJson(value) ?? value);
    },
  });
  for await (const piece of response.chunks) {
    parser.feed(piece);
    if (done || reply.error) return reply;
  }
  parser.feed('\n\n');
  return reply;
}

function addChunk(reply: ChatReply, json: string, onProgress: TurnRequest['onProgress']): void {
  const { data } = chunk.safeParse(parseJson(json));
  if (!data) {
    reply.error ??= BROKEN_LINE;
    return;
  }
  const choice = data.choices?.[0];
  const problem = data.error ?? choice?.error;
  if (problem) reply.error ??= apiFailure(problem);

  const said = choice?.delta ?? choice?.message;
  if (said?.reasoning || said?.reasoning_content) onProgress({ type: 'activity', activity: 'thinking' });
  if (said?.content) {
    reply.text += said.content;
    onProgress({ type: 'text', text: said.content });
  }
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
