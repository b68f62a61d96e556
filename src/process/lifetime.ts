import type { Cleanup } from './shutdown.ts';
import { onShutdown, runCleanups } from './shutdown.ts';

/** The span of a piece of work. Its end first interrupts all that is within it, and then cleans up. */
export class Lifetime {
  readonly signal: AbortSignal;
  readonly #interrupt = new AbortController();
  readonly #cleanups = new Set<Cleanup>();
  readonly #forget: () => void;
  #ending: Promise<void> = Promise.resolve();

  /** It ends with `outer` at the latest, or else with the command. */
  constructor(outer?: Lifetime) {
    this.signal = outer ? AbortSignal.any([outer.signal, this.#interrupt.signal]) : this.#interrupt.signal;
    this.#forget = outer ? outer.onEnd(() => this.end()) : onShutdown(() => this.end());
  }

  /** Returns a function that takes the cleanup off the list. */
  onEnd(cleanup: Cleanup): () => void {
    this.#cleanups.add(cleanup);
    return () => this.#cleanups.delete(cleanup);
  }

  /** Safe to repeat, which also runs the cleanups that came late. */
  end(): Promise<void> {
    this.#interrupt.abort();
    this.#ending = this.#ending.then(() => runCleanups(this.#cleanups)).then(this.#forget);
    return this.#ending;
  }
}
