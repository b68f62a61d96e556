import { isAbsolute, relative } from 'node:path';
import * as z from 'zod';
import type { Program } from '../stdio/program.ts';
import type { RunningTurn } from '../turn.ts';
import { type ErrorHints, endTurn, resultSchema } from './result.ts';

const ANSWER_TOOL = 'StructuredOutput';

const blockSchema = z.object({
  type: z.string(),
  name: z.string().optional(),
  input: z.record(z.string(), z.unknown()).optional(),
});
const eventSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('stream_event'),
    abandoned_blocks: z.unknown().optional(),
    event: z.object({
      content_block: blockSchema.optional(),
      delta: z
        .object({ type: z.string(), text: z.string(), thinking: z.string(), partial_json: z.string() })
        .partial()
        .optional(),
    }),
  }),
  z.object({
    type: z.literal('assistant'),
    error: z.string().nullish(),
    message: z.object({ model: z.string(), content: z.array(blockSchema) }),
  }),
  z.object({
    type: z.literal('system'),
    subtype: z.enum(['api_retry', 'thinking_tokens']),
    retry_delay_ms: z.number().catch(0),
  }),
  z.object({ type: z.literal('tool_progress') }),
  z.object({
    type: z.literal('rate_limit_event'),
    rate_limit_info: z.object({ status: z.literal('rejected'), resetsAt: z.number().optional() }),
  }),
  resultSchema,
]);

const VERBS: Record<string, string> = {
  Read: 'reading',
  WebFetch: 'reading',
  Edit: 'editing',
  Write: 'writing',
  Bash: 'running',
};

/** Turns Claude's events into one turn's progress and result. `onReply` is told whenever the API has answered. */
export function followTurn(
  turn: RunningTurn,
  { program, folder, onReply }: { program: Program; folder: string; onReply: () => void },
): (message: unknown) => void {
  const hints: ErrorHints = {};
  let isAnswerBlock = false;

  return (message) => {
    const event = eventSchema.safeParse(message).data;
    switch (event?.type) {
      case 'stream_event': {
        onReply();
        const { content_block: block, delta } = event.event;
        if (block) isAnswerBlock = block.type === 'text' || block.name === ANSWER_TOOL;
        if (event.abandoned_blocks || block?.type === 'tool_use') turn.reset();
        if (!delta?.type) return;
        if (isAnswerBlock) return turn.write(delta.text ?? delta.partial_json ?? '');
        return delta.partial_json === undefined ? turn.think(delta.thinking) : turn.report('working');
      }
      case 'assistant':
        hints.code = event.error;
        if (!event.error) turn.facts.model = event.message.model;
        for (const { type, name, input } of event.message.content) {
          if (type === 'tool_use' && name !== ANSWER_TOOL) turn.step(describeTool(name ?? '', input ?? {}, folder));
        }
        return;
      case 'system':
        if (event.subtype === 'thinking_tokens') return turn.think();
        turn.reset();
        return turn.retryIn(event.retry_delay_ms / 1000);
      case 'tool_progress':
        return turn.report('running a command');
      case 'rate_limit_event':
        hints.limit = event.rate_limit_info;
        return;
      case 'result':
        return endTurn(turn, event, program, hints);
      default:
    }
  };
}

function describeTool(name: string, input: Record<string, unknown>, folder: string): string {
  const target = input.file_path ?? input.pattern ?? input.query ?? input.url ?? input.command;
  const text = typeof target === 'string' ? target : '';
  return `${VERBS[name] ?? 'searching'} ${input.file_path && isAbsolute(text) ? relative(folder, text) : text}`;
}
