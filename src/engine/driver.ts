import type { RunContext } from './context.ts';
import type { Intent } from './intents.ts';
import type { Run } from './run.ts';

/** What a driver tells those who follow it. */
export type News =
  /** A review or a builder's run has begun. Its own events say the rest. */
  | { type: 'run'; run: Run }
  /** A line of progress. */
  | { type: 'line'; text: string }
  | { type: 'changed' };

/** The life cycle of all work that asks seats: one review, or a phase run, pair or fix with its child runs. */
export abstract class Driver {
  /** The workflow's name. */
  abstract readonly kind: string;
  /** The stored run's id. */
  abstract readonly id: string;
  readonly context: RunContext;
  /** What broke the latest work off. */
  problem: unknown = null;
  wasInterrupted = false;
  readonly #listeners = new Set<(news: News) => void>();
  readonly #told: News[] = [];
  readonly #forget: () => void;
  #interrupt: AbortController | null = null;
  #work: Promise<void> = Promise.resolve();
  #closing: Promise<void> | null = null;

  constructor(context: RunContext) {
    this.context = context;
    this.#forget = context.lifetime.onEnd(() => this.close());
  }

  get isWorking(): boolean {
    return this.#interrupt !== null;
  }

  get isClosed(): boolean {
    return this.#closing !== null;
  }

  /** Starts on whatever the record lacks, unless it is at work or closed. `outer` interrupts that work too. */
  proceed(outer?: AbortSignal): this {
    if (this.isWorking || this.isClosed) return this;
    this.#interrupt = new AbortController();
    this.problem = null;
    this.#work = this.#perform(
      AbortSignal.any([this.#interrupt.signal, this.context.lifetime.signal, ...(outer ? [outer] : [])]),
    );
    // Whoever waits in `settled` gets the error, and a room finds it in `problem`.
    this.#work.catch(() => {});
    this.tell({ type: 'changed' });
    return this;
  }

  /** Resolves when no work is left. */
  async settled(): Promise<void> {
    do await this.#work;
    while (this.isWorking);
  }

  /** Interrupts the work, and resolves once it has ended. What is done is kept, and `proceed` goes on from there. */
  async stop(): Promise<void> {
    this.#interrupt?.abort();
    await this.#work.catch(() => {});
  }

  /** Stops for good, and lets go of the record. Safe to repeat. */
  close(): Promise<void> {
    this.#closing ??= this.stop()
      .then(() => this.release())
      .finally(this.#forget);
    return this.#closing;
  }

  /** The listener first hears the runs and lines so far. Returns a function that stops listening. */
  subscribe(listener: (news: News) => void): () => void {
    for (const news of this.#told) listener(news);
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Goes from wherever the record stands until nothing is left to do, or `signal` is aborted. */
  protected abstract work(signal: AbortSignal): Promise<void>;

  /** Whether more was asked for while the work was ending. */
  protected hasMore(): boolean {
    return false;
  }

  /** Lets go of what is kept between one stretch of work and the next. */
  protected async release(): Promise<void> {}

  protected tell(news: News): void {
    if (news.type !== 'changed') this.#told.push(news);
    for (const listener of this.#listeners) listener(news);
  }

  async #perform(signal: AbortSignal): Promise<void> {
    try {
      do await this.work(signal);
      while (this.hasMore() && !signal.aborted);
    } catch (error) {
      this.problem = error;
      throw error;
    } finally {
      this.wasInterrupted = signal.aborted;
      this.#interrupt = null;
      this.tell({ type: 'changed' });
    }
  }
}

/** A driver of one run that takes the user's intents. */
export interface Session extends Driver {
  readonly run: Run;
  /** It was read back from the record, so the code may have moved on. */
  readonly isReopened?: boolean;
  /** Why the intent cannot be carried out now, or null. It ignores the reason and the question, which are not typed yet. */
  refusal(intent: Intent): string | null;
  /** Resolves once the intent is recorded or its work has begun. Rejects with a CouncilError. */
  send(intent: Intent): Promise<void>;
}
