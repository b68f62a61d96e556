import type { SeatSettings } from '../../config/config.ts';
import type { Conversation, Seat } from '../seat.ts';
import { converse } from '../stdio/conversation.ts';
import { createLoginQueue } from '../stdio/login-queue.ts';
import { modelFinder } from '../stdio/models.ts';
import { readAccount } from './account.ts';
import { openChannel } from './channel.ts';
import { greetClaude } from './greeting.ts';

export function claudeSeat(name: string, settings: SeatSettings): Seat {
  const guard = { loginQueue: createLoginQueue(), provenAt: Number.NEGATIVE_INFINITY };
  const conversations: Conversation[] = [];
  const model = settings.model ?? null;
  const seat: Seat = {
    name,
    label: name,
    vendor: settings.vendor ?? 'anthropic',
    model,
    models: [],
    remembers: true,
    readsFiles: true,
    searches: true,
    builds: true,
    contextTokens: settings.context_tokens ?? 200_000,
    findModels: modelFinder(
      () => seat,
      async () => (await guard.loginQueue(() => greetClaude(readAccount(settings)))).models,
    ),
    // A process is bound to its folder and tools, so it cannot start before `open`.
    warm() {},
    open(options) {
      const channel = openChannel(readAccount(settings), { ...options, model: options.model ?? model }, guard);
      const conversation = converse(channel);
      conversations.push(conversation);
      if (options.access === 'write') return conversation;
      // Only a builder's caller must know that it has gone. For the others, the seat's own `close` waits.
      return { ...conversation, close: async () => void conversation.close() };
    },
    async close() {
      await Promise.all(conversations.splice(0).map((conversation) => conversation.close()));
    },
  };
  return seat;
}
