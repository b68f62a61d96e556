import * as z from 'zod';
import { parseJson } from '../../common/json.ts';
import { readApiError } from '../http/errors.ts';
import { BROKEN_LINE, type ChatReply } from '../http/reply.ts';
import type { HttpResponse } from '../http/send.ts';
import type { TurnRequest } from '../seat.ts';

const line = z.object({
  model: z.string().optional(),
  error: z.unknown().optional(),
  message: z.object({ content: z.string().optional(), thinking: z.string().optional() }).optional(),
  done: z.boolean().optional(),
  done_reason: z.string().default('stop'),
  prompt_eval_count: z.number().default(0),
  eval_count: z.number().default(0),
});

/** Reads /api/chat's stream: a JSON object a line, the last marked `done`. */
export async function readChat(response: HttpResponse, onProgress: TurnRequest['onProgress']): Promise<ChatReply> {
  const reply: ChatReply = { text: '' };
  for await (const json of splitLines(response.chunks)) {
    if (!json.trim()) continue;
    const { data } = line.safeParse(parseJson(json));
    if (!data) return { ...reply, error: BROKEN_LINE };
    if (data.error) return { ...reply, ...readApiError(data.error, response) };
    if (data.message?.thinking) onProgress({ type: 'thought', text: data.message.thinking });
    if (data.message?.content) {
      reply.text += data.message.content;
      onProgress({ type: 'text', text: data.message.content });
    }
    if (data.done) {
      const usage = { input: data.prompt_eval_count, cached: 0, output: data.eval_count, cost: null };
      return { ...reply, finish: data.done_reason, model: data.model, usage };
    }
  }
  return reply;
}

async function* splitLines(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let pending = '';
  for await (const chunk of chunks) {
    const [first = '', ...later] = chunk.split('\n');
    const lines = [pending + first, ...later];
    pending = lines.pop() ?? '';
    yield* lines;
  }
  yield pending;
}
