import type { Failure } from './failure.ts';
import type { ConversationOptions, Seat, TurnRequest, TurnResult } from './seat.ts';
import { beginTurn, type RunningTurn, STOPPED } from './turn.ts';

/** Takes one turn, and ends soon after its signal aborts. The answer so far is what it passed to `onProgress`. */
export type TakeTurn = (request: TurnRequest, options: ConversationOptions) => Promise<TurnResult>;

/** Each turn whose process or connection has not gone yet, and the promise that it will. */
type UnfinishedTurns = Map<RunningTurn, Promise<void>>;

/** The life cycle of a seat that keeps nothing between turns. */
export function statelessSeat(takeTurn: TakeTurn): Pick<Seat, 'remembers' | 'warm' | 'open' | 'close'> {
  const all: UnfinishedTurns = new Map();
  return {
    remembers: false,
    warm() {},
    open(options) {
      const own: UnfinishedTurns = new Map();
      return {
        ask(request) {
          const turn = beginTurn(request);
          const schema = request.schema ?? options.schema;
          const gone = turn.delegate((delegated) => takeTurn(delegated, { ...options, schema }));
          for (const running of [own, all]) {
            running.set(turn, gone);
            void gone.then(() => running.delete(turn));
          }
          return turn.result;
        },
        close: () => stopAll(own),
      };
    },
    close: () => stopAll(all),
  };
}

export function failed(reason: Failure): TurnResult {
  return { type: 'failure', failure: reason };
}

async function stopAll(running: UnfinishedTurns): Promise<void> {
  for (const turn of running.keys()) turn.fail(STOPPED);
  await Promise.all(running.values());
}
