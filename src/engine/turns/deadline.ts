import { LONGEST_TIMER_MS } from '../../common/time.ts';
import { type Failure, failure } from '../../seats/failure.ts';
import type { Conversation, TurnRequest, TurnResult } from '../../seats/seat.ts';
import { beginTurn } from '../../seats/turn.ts';

export interface Deadlines {
  /** Seconds for the whole turn. */
  timeout: number;
  /** Seconds without a sign of life. */
  idle_timeout: number;
}

/** One turn that is sure to end, whatever the seat does. The request's signal aborts with the Failure to report. */
export function askWithin(conversation: Conversation, request: TurnRequest, deadlines: Deadlines): Promise<TurnResult> {
  const onProgress: TurnRequest['onProgress'] = (progress) => {
    idle.refresh();
    request.onProgress(progress);
  };
  const turn = beginTurn({ ...request, onProgress }, () => request.signal.reason);
  const after = (seconds: number, cause: Failure): NodeJS.Timeout =>
    setTimeout(() => turn.fail(cause), Math.min(seconds * 1000, LONGEST_TIMER_MS));

  const total = after(deadlines.timeout, failure('timeout', `no answer within ${deadlines.timeout} s`));
  const idle = after(deadlines.idle_timeout, failure('stalled', `no sign of life for ${deadlines.idle_timeout} s`));
  void turn.delegate((delegated) => conversation.ask(delegated));
  return turn.result.finally(() => [total, idle].forEach(clearTimeout));
}
