import type { SeatSettings } from '../../config/config.ts';
import type { Seat } from '../seat.ts';
import { converse } from '../stdio/conversation.ts';
import { modelFinder } from '../stdio/models.ts';
import { createPool } from '../stdio/pool.ts';
import { listCodexModels } from './models.ts';
import { startCodexServer } from './server.ts';
import { ON_WINDOWS, promptOnlyNotice } from './start-thread.ts';
import { openThread } from './thread.ts';

export function codexSeat(name: string, settings: SeatSettings, platform = process.platform): Seat {
  const servers = createPool(() => startCodexServer(settings));
  const model = settings.model ?? null;
  const obstacle = platform === 'win32' ? ON_WINDOWS : null;
  const notices = new Set(obstacle ? [promptOnlyNotice(obstacle)] : []);
  const terms = { effort: settings.effort, obstacle, notices };
  const seat: Seat = {
    name,
    label: name,
    vendor: settings.vendor ?? 'openai',
    model,
    models: [],
    remembers: true,
    readsFiles: !obstacle,
    searches: true,
    builds: !obstacle,
    contextTokens: settings.context_tokens ?? 272_000,
    notices,
    findModels: modelFinder(
      () => seat,
      () => listCodexModels(servers.get(name)),
    ),
    warm: () => void servers.get(name),
    open: (options) => converse(openThread(servers.get(name), { ...options, model: options.model ?? model }, terms)),
    close: () => servers.close(),
  };
  return seat;
}
