import { EventEmitter, once } from 'node:events';
import type { TurnRequest } from '../seat.ts';
import { hostOf } from './send.ts';

type OnProgress = TurnRequest['onProgress'];

interface Place {
  /** Tells the turn that its server is alive. Null once that has a word for the turn itself. */
  reassure: (() => void) | null;
}

const REASSURE_EVERY_MS = 100;

/** By server, across seats: the turns that have been sent or wait to be, oldest first. */
const queues = new Map<string, Place[]>();
const departures = new EventEmitter().setMaxListeners(0);

/**
 * Does `work` once fewer than `parallel` older turns are at that server. Rejects when the signal aborts before that.
 * A server whose limit is not known may queue by itself, so there its work on other turns is a sign of life.
 */
export async function inQueue<T>(
  url: string,
  parallel: number | null,
  { signal, onProgress }: TurnRequest,
  work: (onProgress: OnProgress) => Promise<T>,
): Promise<T> {
  const server = hostOf(url).replace(/^(localhost|\[::1\])(?=:|$)/, '127.0.0.1');
  const queue = queues.get(server) ?? [];
  queues.set(server, queue);
  const reassure = (): void => onProgress({ type: 'activity', activity: 'waiting for the model', isAssumed: true });
  const place: Place = { reassure: parallel === null ? reassure : null };
  const reassureOthers = (): void => {
    for (const other of queue) if (other !== place) other.reassure?.();
  };
  const mustWait = (): boolean => parallel !== null && queue.indexOf(place) >= parallel;
  let reassuredAt = 0;
  queue.push(place);
  try {
    if (mustWait()) {
      onProgress({ type: 'waiting', wait: { why: 'queued' } });
      while (mustWait()) await once(departures, 'left', { signal });
      onProgress({ type: 'waiting', wait: null });
    }
    return await work((progress) => {
      place.reassure = null;
      onProgress(progress);
      if (Date.now() - reassuredAt < REASSURE_EVERY_MS) return;
      reassuredAt = Date.now();
      reassureOthers();
    });
  } finally {
    if (!signal.aborted) reassureOthers();
    queue.splice(queue.indexOf(place), 1);
    departures.emit('left');
  }
}
