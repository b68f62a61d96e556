import type { Failure, FailureKind } from '../../seats/failure.ts';

/** The failures that one more try can cure, and how long to wait before it. */
const USUAL_WAIT_MS: Partial<Record<FailureKind, number>> = { invalid_answer: 0, crashed: 0, rate_limit: 3000 };
const MOST_STATED_WAITS = 4;
/** Some servers round the time down, or say 0. */
const LEAST_STATED_WAIT_MS = 1000;

/** Decides whether one question is asked again, and when. */
export class Retries {
  readonly #tried = new Set<FailureKind>();
  #statedWaits = 0;
  #leftMs: number;

  /** The waits that a server asks for may add up to `timeout` seconds. */
  constructor(timeout: number) {
    this.#leftMs = timeout * 1000;
  }

  /** The milliseconds before the next try, or null for none. */
  waitAfter({ kind, resetsAt }: Failure): number | null {
    const stated = resetsAt === undefined ? null : resetsAt - Date.now();
    if (stated !== null && stated > -LEAST_STATED_WAIT_MS) {
      const wait = Math.max(stated, LEAST_STATED_WAIT_MS);
      this.#leftMs -= wait;
      return this.#leftMs > 0 && ++this.#statedWaits <= MOST_STATED_WAITS ? wait : null;
    }
    if (this.#tried.has(kind)) return null;
    this.#tried.add(kind);
    return USUAL_WAIT_MS[kind] ?? null;
  }
}
