import { LONGEST_TIMER_MS } from '../../common/time.ts';
import { type Failure, failure } from '../../seats/failure.ts';
import type { Conversation, TurnRequest, TurnResult, Wait } from '../../seats/seat.ts';
import { beginTurn } from '../../seats/turn.ts';

export interface Deadlines {
  /** Seconds for the whole turn. */
  timeout: number;
  /** Seconds without a sign of life. */
  idle_timeout: number;
}

/** Only a process that was stopped is this late for a timer. */
const SUSPENDED_MS = 5000;

/**
 * One turn that is sure to end, whatever the seat does. The request's signal aborts with the Failure to report.
 * No clock runs in a queue, since the turns ahead have deadlines of their own. A wait before a retry is no stall.
 */
export function askWithin(conversation: Conversation, request: TurnRequest, deadlines: Deadlines): Promise<TurnResult> {
  const late = failure('timeout', `no answer within ${deadlines.timeout} s`);
  const silent = failure('stalled', `no sign of life for ${deadlines.idle_timeout} s`);
  let timers: NodeJS.Timeout[] = [];
  let left = deadlines.timeout * 1000;
  let runningSince: number | null = null;

  function setClocks(wait: Wait | null): void {
    timers.forEach(clearTimeout);
    const now = performance.now();
    left -= now - (runningSince ?? now);
    runningSince = wait?.why === 'queued' ? null : now;
    if (wait?.why === 'queued') return;
    const excused = Math.max(0, wait ? wait.until - Date.now() : 0);
    timers = [after(left, late), after(excused + deadlines.idle_timeout * 1000, silent)];
  }

  function after(ms: number, cause: Failure): NodeJS.Timeout {
    const delay = Math.max(0, Math.min(ms, LONGEST_TIMER_MS));
    const due = performance.now() + delay;
    return setTimeout(() => (performance.now() - due > SUSPENDED_MS ? startAgain() : turn.fail(cause)), delay);
  }

  /** The deadline passed while council was suspended, and the seat's answer may be waiting to be read. */
  function startAgain(): void {
    left = deadlines.timeout * 1000;
    runningSince = null;
    setClocks(null);
  }

  const onProgress: TurnRequest['onProgress'] = (progress) => {
    setClocks(progress.type === 'waiting' ? progress.wait : null);
    request.onProgress(progress);
  };
  const turn = beginTurn({ ...request, onProgress }, () => request.signal.reason);
  setClocks(null);
  void turn.delegate((delegated) => conversation.ask(delegated));
  return turn.result.finally(() => timers.forEach(clearTimeout));
}
