import { messageOf } from '../../common/errors.ts';
import { LONGEST_TIMER_MS } from '../../common/time.ts';
import { type Failure, failure } from '../../seats/failure.ts';
import type { Conversation, TurnRequest, TurnResult } from '../../seats/seat.ts';

export interface Deadlines {
  /** Seconds for the whole turn. */
  timeout: number;
  /** Seconds without a sign of life. */
  idle_timeout: number;
}

/** One turn that is sure to end, whatever the seat does. The request's signal aborts with the Failure to report. */
export function askWithin(conversation: Conversation, request: TurnRequest, deadlines: Deadlines): Promise<TurnResult> {
  return new Promise((resolve) => {
    const controller = new AbortController();
    let settled = false;
    const settle = (result: TurnResult): void => {
      settled = true;
      clearTimeout(total);
      clearTimeout(idle);
      request.signal.removeEventListener('abort', stop);
      resolve(result);
    };
    const cut = (cause: Failure): void => {
      settle({ type: 'failure', failure: cause });
      controller.abort();
    };
    const stop = (): void => cut(request.signal.reason);
    const after = (seconds: number, cause: Failure): NodeJS.Timeout =>
      setTimeout(cut, Math.min(seconds * 1000, LONGEST_TIMER_MS), cause);

    const total = after(deadlines.timeout, failure('timeout', `no answer within ${deadlines.timeout} s`));
    const idle = after(deadlines.idle_timeout, failure('stalled', `no sign of life for ${deadlines.idle_timeout} s`));
    request.signal.addEventListener('abort', stop);
    conversation
      .ask({
        ...request,
        signal: controller.signal,
        onProgress(progress) {
          if (settled) return;
          idle.refresh();
          request.onProgress(progress);
        },
      })
      .then(settle, (error: unknown) => cut(failure('crashed', messageOf(error))));
  });
}
