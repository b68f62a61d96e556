import * as z from 'zod';
import { failure } from '../failure.ts';
import { explain, type Program } from '../stdio/program.ts';
import type { RunningTurn } from '../turn.ts';

const MAX_RETRIES = 2;
const RETRY_NOTICE = /^\[Retry (\d+)\/\d+\] (.*?)(?:\. Retrying in (\d*).*)?$/s;
const VERBS: Record<string, string> = {
  read: 'reading',
  search: 'searching',
  fetch: 'searching',
  execute: 'running',
  edit: 'editing',
};

const meta = z.object({ reset: z.boolean().optional() }).nullish();
const updateSchema = z.object({
  _meta: meta,
  update: z.object({
    sessionUpdate: z.string(),
    content: z.object({ text: z.string() }).optional().catch(undefined),
    title: z.string().nullish(),
    kind: z.string().nullish(),
    _meta: meta,
  }),
});

const tokens = z.number().catch(0);
export const replySchema = z.object({
  stopReason: z.string(),
  usage: z
    .object({ inputTokens: tokens, outputTokens: tokens, cachedReadTokens: tokens, thoughtTokens: tokens })
    .nullish(),
  _meta: z
    .object({ quota: z.object({ model_usage: z.array(z.object({ model: z.string() })) }) })
    .optional()
    .catch(undefined),
});

export function applyUpdate(turn: RunningTurn, params: unknown, program: Program): void {
  const { update, _meta } = updateSchema.safeParse(params).data ?? {};
  const text = update?.content?.text ?? '';
  if (_meta?.reset || update?._meta?.reset) turn.reset();
  switch (update?.sessionUpdate) {
    case 'agent_message_chunk':
      return turn.write(text);
    case 'agent_thought_chunk': {
      const [, attempt, cause, seconds] = RETRY_NOTICE.exec(text) ?? [];
      // Gemini sends whole thoughts, each under a bold heading. Other agents send pieces.
      if (cause === undefined) return turn.think(/^\*\*.*\*\*\n/.test(text) ? `\n\n${text}` : text);
      // Left alone, Gemini goes on retrying for nearly four minutes.
      const status = Number(/"code": ?(\d{3})\b/.exec(cause)?.[1]) || null;
      if (Number(attempt) > MAX_RETRIES) return turn.fail(explain(program, cause, status));
      turn.reset();
      return turn.retryIn(Number(seconds ?? 0));
    }
    case 'tool_call':
      // Words before a tool are narration.
      turn.reset();
      return turn.step(`${VERBS[update.kind ?? ''] ?? 'using'} ${update.title ?? 'a tool'}`);
    case 'tool_call_update':
      // A tool that is refused outright shows only as an update.
      turn.reset();
      return turn.report('working');
    default:
  }
}

export function endTurn(turn: RunningTurn, { stopReason, usage, _meta }: z.infer<typeof replySchema>): void {
  if (usage) {
    const { inputTokens: input, cachedReadTokens: cached, outputTokens, thoughtTokens } = usage;
    turn.facts.usage = { input, cached, output: outputTokens + thoughtTokens, cost: null };
  }
  turn.facts.model = _meta?.quota.model_usage.at(-1)?.model ?? turn.facts.model;
  if (stopReason === 'end_turn') turn.finish();
  else if (stopReason === 'max_tokens') turn.fail(failure('too_long', "the turn does not fit the model's token limit"));
  else turn.fail(failure('invalid_answer', `the agent ended its turn early (${stopReason})`));
}
