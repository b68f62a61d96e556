import * as z from 'zod';
import { failure } from '../failure.ts';
import type { ConversationOptions } from '../seat.ts';
import { type Channel, inBackground } from '../stdio/conversation.ts';
import { followTurn } from './events.ts';
import type { CodexServer } from './server.ts';
import { startThread, type ThreadTerms } from './start-thread.ts';

const MAX_PROMPT = 2 ** 20;

const turnReply = z.object({ turn: z.object({ id: z.string() }) });

/** A conversation as one ephemeral thread. */
export function openThread(server: CodexServer, options: ConversationOptions, terms: ThreadTerms): Channel {
  const { rpc, program, listeners } = server;
  const thread = inBackground(startThread(server, options, terms));
  const tokens = { inputTokens: 0, cachedInputTokens: 0, outputTokens: 0 };
  let running: Promise<{ threadId: string; turnId: string }> | null = null;

  function interrupt(): void {
    if (running) void inBackground(running.then((ids) => rpc.request('turn/interrupt', ids, z.unknown())));
    running = null;
  }

  async function release(): Promise<void> {
    interrupt();
    const { threadId } = await thread;
    listeners.delete(threadId);
    // An interrupt leaves the thread's commands running.
    void inBackground(rpc.request('thread/backgroundTerminals/clean', { threadId }, z.unknown()));
    await rpc.request('thread/unsubscribe', { threadId }, z.unknown());
  }

  return {
    async send(prompt, turn, schema = options.schema) {
      const { threadId, ...facts } = await thread;
      if (turn.isOver()) return;
      if (prompt.length > MAX_PROMPT) return turn.fail(failure('too_long', 'Codex takes 1,048,576 characters at most'));
      turn.facts = facts;
      listeners.set(threadId, followTurn(turn, program, tokens));
      const params = { threadId, input: [{ type: 'text', text: prompt }], outputSchema: schema };
      running = rpc.request('turn/start', params, turnReply).then(({ turn: { id } }) => ({ threadId, turnId: id }));
      await running;
    },
    interrupt,
    ended: rpc.ended,
    close: async () => void inBackground(release()),
  };
}
