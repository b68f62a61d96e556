import * as z from 'zod';
import { failure } from '../failure.ts';
import type { Program } from '../stdio/program.ts';
import type { RunningTurn } from '../turn.ts';
import { errorSchema, explainCodexError, statusOf } from './errors.ts';

const itemSchema = z.object({
  type: z.string(),
  id: z.string(),
  text: z.string().optional(),
  command: z.string().optional(),
  commandActions: z.array(z.object({ command: z.string() })).optional(),
  delivery: z.string().nullish(),
});
const tokensSchema = z.object({ inputTokens: z.number(), cachedInputTokens: z.number(), outputTokens: z.number() });
const on = <M extends string, S extends z.ZodRawShape>(
  method: M,
  params: S,
): z.ZodObject<{ method: z.ZodLiteral<M>; params: z.ZodObject<S> }> =>
  z.object({ method: z.literal(method), params: z.object(params) });

const eventSchema = z.discriminatedUnion('method', [
  on('item/started', { item: itemSchema }),
  on('item/completed', { item: itemSchema }),
  on('item/agentMessage/delta', { itemId: z.string(), delta: z.string() }),
  on('item/reasoning/summaryTextDelta', {}),
  on('item/commandExecution/outputDelta', {}),
  on('model/rerouted', { toModel: z.string() }),
  on('thread/tokenUsage/updated', { tokenUsage: z.object({ total: tokensSchema }) }),
  on('error', { error: errorSchema, willRetry: z.boolean() }),
  on('turn/completed', { turn: z.object({ status: z.string(), error: errorSchema.nullish() }) }),
]);

/** Codex counts tokens over the whole thread. */
export type ThreadTokens = z.infer<typeof tokensSchema>;

const ACTIVITIES: Record<string, string> = { reasoning: 'thinking', webSearch: 'searching', fileChange: 'editing' };

/** Turns a thread's notifications into one turn's progress and result, and keeps `tokens` up to date. */
export function followTurn(
  turn: RunningTurn,
  program: Program,
  tokens: ThreadTokens,
): (method: string, params: unknown) => void {
  const before = { ...tokens };
  let messageId: string | null = null;
  let answer = '';
  let thinking: NodeJS.Timeout | undefined;
  void turn.result.then(() => clearInterval(thinking));

  return (method, params) => {
    const event = eventSchema.safeParse({ method, params }).data;
    if (event && event.method !== 'item/reasoning/summaryTextDelta') clearInterval(thinking);
    switch (event?.method) {
      case 'item/started': {
        const { type, id, command, commandActions, delivery } = event.params.item;
        const activity = command ? `running ${commandActions?.[0]?.command ?? command}` : ACTIVITIES[type];
        if (activity) turn.report(activity);
        // Without summaries the model thinks in silence. Codex itself gives up on a dead stream, and says so.
        if (type === 'reasoning' && !turn.isOver()) thinking = setInterval(() => turn.report('thinking'), 1000);
        if (type !== 'agentMessage' || delivery === 'async') return;
        messageId = id;
        return turn.reset();
      }
      case 'item/agentMessage/delta':
        return event.params.itemId === messageId ? turn.write(event.params.delta) : undefined;
      case 'item/completed':
        if (event.params.item.id === messageId) answer = event.params.item.text ?? '';
        return;
      case 'item/reasoning/summaryTextDelta':
        return turn.report('thinking');
      case 'item/commandExecution/outputDelta':
        return turn.report('running a command');
      case 'model/rerouted':
        turn.facts.model = event.params.toModel;
        return;
      case 'thread/tokenUsage/updated':
        Object.assign(tokens, event.params.tokenUsage.total);
        turn.facts.usage = {
          input: tokens.inputTokens - before.inputTokens,
          cached: tokens.cachedInputTokens - before.cachedInputTokens,
          output: tokens.outputTokens - before.outputTokens,
          cost: null,
        };
        return;
      case 'error':
        // Its other retries end within half a minute, and are how it falls back from a blocked WebSocket.
        if (statusOf(event.params.error) === 401) return turn.fail(explainCodexError(program, event.params.error));
        if (!event.params.willRetry) return;
        turn.reset();
        return turn.report('retrying');
      case 'turn/completed': {
        const { status, error } = event.params.turn;
        if (status === 'completed') return turn.finish(answer);
        return turn.fail(error ? explainCodexError(program, error) : failure('crashed', `the turn was ${status}`));
      }
      default:
    }
  };
}
