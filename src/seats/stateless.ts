import { messageOf } from '../common/errors.ts';
import { oneLine } from '../common/text.ts';
import { type Failure, failure } from './failure.ts';
import type { ConversationOptions, Seat, TurnRequest, TurnResult } from './seat.ts';

/** No real answer comes near this many characters. */
const ANSWER_LIMIT = 4_000_000;

/** Takes one turn, and ends soon after its signal aborts. The answer so far is what it passed to `onProgress`. */
export type TakeTurn = (request: TurnRequest, options: ConversationOptions) => Promise<TurnResult>;

/** The life cycle of a seat that keeps nothing between turns: it stops on request, bounds floods and never rejects. */
export function statelessSeat(takeTurn: TakeTurn): Pick<Seat, 'remembers' | 'warm' | 'open' | 'close'> {
  const running = new Set<Turn>();
  const end = async (turns: Turn[]): Promise<void> => {
    for (const turn of turns) turn.cut(STOPPED);
    await Promise.all(turns.map((turn) => turn.ended));
  };
  return {
    remembers: false,
    warm() {},
    open(options) {
      const own = new Set<Turn>();
      return {
        ask(request) {
          if (request.signal.aborted) return Promise.resolve(failed(STOPPED));
          const turn = startTurn(takeTurn, request, options);
          for (const turns of [own, running]) {
            turns.add(turn);
            void turn.ended.then(() => turns.delete(turn));
          }
          return turn.result;
        },
        close: () => end([...own]),
      };
    },
    close: () => end([...running]),
  };
}

export function failed(reason: Failure): TurnResult {
  return { type: 'failure', failure: reason };
}

interface Turn {
  /** Settles at once when the turn is cut, while `ended` waits for its process or connection to go. */
  result: Promise<TurnResult>;
  ended: Promise<void>;
  cut(reason: Failure): void;
}

const STOPPED = failure('stopped', 'the turn was stopped');

function startTurn(takeTurn: TakeTurn, request: TurnRequest, options: ConversationOptions): Turn {
  const controller = new AbortController();
  let settle: (result: TurnResult) => void = () => {};
  const result = new Promise<TurnResult>((resolve) => {
    settle = resolve;
  });
  const cut = (reason: Failure): void => {
    settle(failed(reason));
    controller.abort();
  };
  const stop = (): void => cut(STOPPED);
  request.signal.addEventListener('abort', stop);

  let length = 0;
  const onProgress: TurnRequest['onProgress'] = (progress) => {
    if (progress.type === 'text') length += progress.text.length;
    if (length > ANSWER_LIMIT) cut(failure('invalid_answer', 'it wrote over 4 million characters and was stopped'));
    if (!controller.signal.aborted) request.onProgress(progress);
  };
  const ended = takeTurn({ ...request, signal: controller.signal, onProgress }, options)
    .catch((error: unknown) => failed(failure('crashed', oneLine(messageOf(error), 300))))
    .then(settle)
    .finally(() => request.signal.removeEventListener('abort', stop));
  return { result, ended, cut };
}
