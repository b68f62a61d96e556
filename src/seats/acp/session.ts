import * as z from 'zod';
import { EFFORTS, type Effort, nearestEffort } from '../../config/effort.ts';
import { failure } from '../failure.ts';
import type { ConversationOptions } from '../seat.ts';
import { type Channel, inBackground } from '../stdio/conversation.ts';
import type { LoginQueue } from '../stdio/login-queue.ts';
import { failureOf, SeatError } from '../stdio/program.ts';
import type { Rpc } from '../stdio/rpc.ts';
import type { RunningTurn } from '../turn.ts';
import type { Agent } from './agent.ts';
import { answerPermission } from './permission.ts';
import { applyUpdate, endTurn, replySchema } from './updates.ts';

const sessionReply = z.object({
  sessionId: z.string(),
  modes: z.object({ currentModeId: z.string(), availableModes: z.array(z.object({ id: z.string() })) }).nullish(),
  models: z
    .object({
      currentModelId: z.string().optional(),
      availableModels: z
        .array(z.object({ modelId: z.string(), name: z.string().nullish(), description: z.string().nullish() }))
        .catch([]),
    })
    .nullish(),
  configOptions: z
    .array(
      z.object({
        id: z.string(),
        category: z.string().nullish(),
        options: z.array(z.object({ value: z.string() })).catch([]),
      }),
    )
    .nullish(),
});

/** The models and options that an agent offers a new session. */
export type SessionOffer = z.infer<typeof sessionReply>;

interface SessionTerms extends Pick<ConversationOptions, 'folder' | 'model'> {
  effort?: Effort;
  notices?: Set<string>;
}

/** A conversation as one session. Making one checks the login, so they are made one at a time. */
export function openSession(
  agent: Agent,
  options: ConversationOptions & SessionTerms,
  loginQueue: LoginQueue,
): Channel {
  const { rpc, program, payer, listeners } = agent;
  const worktree = options.access === 'write' ? options.folder : null;
  const session = inBackground(agent.ready.then(() => loginQueue(() => startSession(agent, options))));
  let running: string | null = null;

  function listen(sessionId: string, turn: RunningTurn): void {
    listeners.set(sessionId, (method, params) => {
      if (turn.isOver()) return undefined;
      if (method === 'session/update') applyUpdate(turn, params, program);
      return method === 'session/request_permission' ? answerPermission(params, worktree) : undefined;
    });
  }

  return {
    async send(prompt, turn) {
      const { sessionId, model } = await session;
      if (turn.isOver()) return;
      turn.facts = { model, payer };
      listen(sessionId, turn);
      // An agent takes a message that starts with `/` or `$` for one of its own commands.
      const text = /^\s*[/$]/.test(prompt) ? `Message:\n${prompt}` : prompt;
      running = sessionId;
      try {
        endTurn(
          turn,
          await rpc.request('session/prompt', { sessionId, prompt: [{ type: 'text', text }] }, replySchema),
        );
      } finally {
        running = null;
        listeners.delete(sessionId);
      }
    },
    interrupt() {
      if (running) rpc.notify('session/cancel', { sessionId: running });
    },
    ended: rpc.ended,
    // Agents need not offer a way to close a session; it ends with its process.
    close: async () => {},
  };
}

export async function startSession(
  { rpc, program }: Agent,
  { folder, model, effort, notices }: SessionTerms,
): Promise<{ sessionId: string; model: string | undefined; offer: SessionOffer }> {
  const session = await rpc.request('session/new', { cwd: folder, mcpServers: [] }, sessionReply);
  const { sessionId, modes, models, configOptions } = session;
  // A user's saved mode may approve edits by itself; the default mode asks.
  if (modes && modes.currentModeId !== 'default' && modes.availableModes.some(({ id }) => id === 'default')) {
    await rpc.request('session/set_mode', { sessionId, modeId: 'default' }, z.unknown());
  }
  if (model && model !== models?.currentModelId) {
    const configId = models ? undefined : configOptions?.find(({ category }) => category === 'model')?.id;
    const chosen = configId
      ? rpc.request('session/set_config_option', { sessionId, configId, value: model }, z.unknown())
      : rpc.request('session/set_model', { sessionId, modelId: model }, z.unknown());
    await chosen.catch((error: unknown) => {
      throw new SeatError(failure('model_unknown', `${model} was refused: ${failureOf(error).detail}`));
    });
  }
  if (effort && !(await setEffort(rpc, session, effort))) {
    notices?.add(`${program.label} takes no reasoning effort from council, so its own setting holds.`);
  }
  return { sessionId, model: model ?? models?.currentModelId, offer: session };
}

/** Empty where the agent lists none. */
export function modelsOf({ models, configOptions }: SessionOffer): string[] {
  const option = configOptions?.find(({ category }) => category === 'model');
  return models?.availableModels.map(({ modelId }) => modelId) ?? option?.options.map(({ value }) => value) ?? [];
}

async function setEffort(rpc: Rpc, { sessionId, configOptions }: SessionOffer, effort: Effort): Promise<boolean> {
  const option = configOptions?.find(({ category }) => category === 'thought_level');
  const [least, ...more] = EFFORTS.filter((level) => option?.options.some(({ value }) => value === level));
  if (!option || !least) return false;
  const params = { sessionId, configId: option.id, value: nearestEffort(effort, [least, ...more]) };
  return rpc.request('session/set_config_option', params, z.unknown()).then(
    () => true,
    () => false,
  );
}
