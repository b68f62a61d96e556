import type { SeatSettings } from '../../config/config.ts';
import type { Seat } from '../seat.ts';
import { converse } from '../stdio/conversation.ts';
import { createPool } from '../stdio/pool.ts';
import { startCodexServer } from './server.ts';
import { openThread } from './thread.ts';

export function codexSeat(name: string, settings: SeatSettings): Seat {
  const servers = createPool(() => startCodexServer(settings));
  const model = settings.model ?? null;
  return {
    name,
    label: name,
    vendor: settings.vendor ?? 'openai',
    model,
    models: ['gpt-6.3-astra', 'gpt-6.2-sol'],
    remembers: true,
    readsFiles: true,
    searches: true,
    builds: true,
    contextTokens: settings.context_tokens ?? 272_000,
    warm: () => void servers.get(name),
    open: (options) => converse(openThread(servers.get(name), { ...options, model: options.model ?? model })),
    close: () => servers.close(),
  };
}
