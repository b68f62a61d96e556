import { basename } from 'node:path';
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
  query: z.string().optional().catch(undefined),
  changes: z
    .array(z.object({ path: z.string() }))
    .optional()
    .catch(undefined),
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
  on('item/reasoning/summaryPartAdded', {}),
  on('item/reasoning/summaryTextDelta', { delta: z.string() }),
  on('item/reasoning/textDelta', { delta: z.string() }),
  on('item/commandExecution/outputDelta', {}),
  on('model/rerouted', { toModel: z.string() }),
  on('thread/tokenUsage/updated', { tokenUsage: z.object({ total: tokensSchema }) }),
  on('error', { error: errorSchema, willRetry: z.boolean() }),
  on('turn/completed', { turn: z.object({ status: z.string(), error: errorSchema.nullish() }) }),
]);

/** Codex counts tokens over the whole thread. */
export type ThreadTokens = z.infer<typeof tokensSchema>;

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
    if (event && !event.method.startsWith('item/reasoning/')) clearInterval(thinking);
    switch (event?.method) {
      case 'item/started': {
        const { type, id, delivery } = event.params.item;
        const step = stepOf(event.params.item);
        if (step) turn.step(step);
        if (type === 'webSearch') turn.report('searching');
        if (type === 'reasoning') turn.think();
        // Without summaries the model thinks in silence. Codex itself gives up on a dead stream, and says so.
        if (type === 'reasoning' && !turn.isOver()) thinking = setInterval(() => turn.assume('thinking'), 1000);
        if (type !== 'agentMessage' || delivery === 'async') return;
        messageId = id;
        return turn.reset();
      }
      case 'item/agentMessage/delta':
        return event.params.itemId === messageId ? turn.write(event.params.delta) : undefined;
      case 'item/completed':
        // A search has no query yet when it starts.
        if (event.params.item.type === 'webSearch') turn.step(`searching ${event.params.item.query ?? ''}`);
        if (event.params.item.id === messageId) answer = event.params.item.text ?? '';
        return;
      case 'item/reasoning/summaryPartAdded':
        return turn.think('\n\n');
      case 'item/reasoning/summaryTextDelta':
      case 'item/reasoning/textDelta':
        return turn.think(event.params.delta);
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

function stepOf({ command, commandActions, changes }: z.infer<typeof itemSchema>): string | null {
  if (command) return `running ${commandActions?.map((action) => action.command).join('; ') || command}`;
  return changes ? `editing ${changes.map(({ path }) => basename(path)).join(', ')}` : null;
}
