import { messageOf } from '../common/errors.ts';
import { oneLine } from '../common/text.ts';
import { DETAIL_LENGTH, type Failure, failure } from './failure.ts';
import type { TurnProgress, TurnRequest, TurnResult } from './seat.ts';

/** One turn in flight. Whatever ends it first decides it; after that it is silent. */
export interface RunningTurn {
  /** Filled in as they become known, so that a failed turn reports them too. */
  facts: Pick<TurnResult, 'usage' | 'model' | 'payer'>;
  result: Promise<TurnResult>;
  isOver(): boolean;
  write(text: string): void;
  /** What was written so far is not the answer. */
  reset(): void;
  report(activity: string): void;
  /** Holds off the idle deadline for a seat that is known to work in silence. */
  assume(activity: string): void;
  step(text: string): void;
  /** With no text, only says that it thinks. */
  think(text?: string): void;
  /** The program will try again by itself in this many seconds. */
  retryIn(seconds: number): void;
  /** Ends with what was written, or with `text` where the program states its answer. */
  finish(text?: string): void;
  fail(cause: Failure): void;
  /** Has `ask` take the whole turn, and tells it to stop when the turn fails first. Resolves once `ask` has. */
  delegate(ask: (request: TurnRequest) => Promise<TurnResult>): Promise<void>;
}

/** No real answer comes near this many characters. */
const MAX_ANSWER = 4_000_000;

export const STOPPED = failure('stopped', 'the turn was stopped');

/** A turn that ends once, never rejects, bounds a flood, and fails at once with `stopped()` when its signal aborts. */
export function beginTurn(request: TurnRequest, stopped: () => Failure = () => STOPPED): RunningTurn {
  const abandoned = new AbortController();
  const stop = (): void => turn.fail(stopped());
  let settle: ((result: TurnResult) => void) | null = null;
  let written = '';

  function emit(progress: TurnProgress): void {
    if (!settle) return;
    if (progress.type === 'reset') written = '';
    if (progress.type === 'text') written += progress.text;
    if (written.length <= MAX_ANSWER) request.onProgress(progress);
    else turn.fail(failure('invalid_answer', 'it wrote over 4 million characters and was stopped'));
  }

  function end(result: TurnResult): void {
    settle?.({ ...turn.facts, ...result });
    settle = null;
    request.signal.removeEventListener('abort', stop);
  }

  const turn: RunningTurn = {
    facts: {},
    result: new Promise((resolve) => {
      settle = resolve;
    }),
    isOver: () => settle === null,
    write(text) {
      if (text) emit({ type: 'text', text });
    },
    reset() {
      if (written) emit({ type: 'reset' });
    },
    report: (activity) => emit({ type: 'activity', activity }),
    assume: (activity) => emit({ type: 'activity', activity, isAssumed: true }),
    step: (text) => emit({ type: 'step', text }),
    think: (text = '') => emit({ type: 'thought', text }),
    retryIn: (seconds) => emit({ type: 'waiting', wait: { why: 'retry', until: Date.now() + seconds * 1000 } }),
    finish(text = written) {
      if (text !== written) {
        turn.reset();
        turn.write(text);
      }
      end({ type: 'answer', text });
    },
    fail(cause) {
      if (turn.isOver()) return;
      end({ type: 'failure', failure: cause });
      abandoned.abort();
    },
    async delegate(ask) {
      try {
        if (!turn.isOver()) end(await ask({ ...request, signal: abandoned.signal, onProgress: emit }));
      } catch (error) {
        turn.fail(failure('crashed', oneLine(messageOf(error), DETAIL_LENGTH)));
      }
    },
  };
  request.signal.addEventListener('abort', stop);
  if (request.signal.aborted) stop();
  return turn;
}
