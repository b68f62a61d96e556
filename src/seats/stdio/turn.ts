import { oneLine } from '../../common/text.ts';
import { type Failure, failure } from '../failure.ts';
import type { Progress, TurnResult } from '../seat.ts';

/** One turn in flight. The first of `finish` and `fail` decides it; after that it is silent. */
export interface Turn {
  /** Filled in as they become known, so that a failed turn reports them too. */
  facts: Pick<TurnResult, 'usage' | 'model' | 'payer'>;
  result: Promise<TurnResult>;
  isOver(): boolean;
  write(text: string): void;
  /** What was written so far is not the answer. */
  reset(): void;
  report(activity: string): void;
  /** Ends with what was written, or with `text` where the program states its answer. */
  finish(text?: string): void;
  fail(cause: Failure): void;
}

const MAX_ANSWER = 4 * 2 ** 20;

export function beginTurn(onProgress: (progress: Progress) => void): Turn {
  let settle: ((result: TurnResult) => void) | null = null;
  let written = '';

  function emit(progress: Progress): void {
    if (settle) onProgress(progress);
  }

  function end(result: TurnResult): void {
    settle?.({ ...turn.facts, ...result });
    settle = null;
  }

  const turn: Turn = {
    facts: {},
    result: new Promise((resolve) => {
      settle = resolve;
    }),
    isOver: () => settle === null,
    write(text) {
      if (written.length + text.length > MAX_ANSWER) {
        turn.fail(failure('invalid_answer', 'the answer grew past 4 MB'));
      } else if (text) {
        written += text;
        emit({ type: 'text', text });
      }
    },
    reset() {
      if (written) emit({ type: 'reset' });
      written = '';
    },
    report: (activity) => emit({ type: 'activity', activity: oneLine(activity, 80) }),
    finish(text = written) {
      if (text !== written) {
        turn.reset();
        turn.write(text);
      }
      end({ type: 'answer', text });
    },
    fail: (cause) => end({ type: 'failure', failure: cause }),
  };
  return turn;
}
