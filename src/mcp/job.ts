import { oneLine } from '../common/text.ts';
import { realWorld } from '../common/world.ts';
import { Lifetime } from '../process/lifetime.ts';

/** What a job's work is given. */
export interface JobControls {
  /** Ends when the job is over or cancelled. */
  lifetime: Lifetime;
  /** A line of progress. */
  tell: (line: string) => void;
  /** Names the stored run, as soon as there is one. */
  began: (run: string) => void;
}

export type JobWork = (job: JobControls) => Promise<object>;

/** A call that waits for a job. */
export interface Waiter {
  seconds: number;
  signal: AbortSignal;
  tell: (line: string) => void;
}

/** A tool's work, which goes on when the call that started it has returned. */
export class Job {
  readonly id = `job-${realWorld.token()}`;
  run: string | null = null;
  isOver = false;
  readonly #lifetime = new Lifetime();
  readonly #waiters = new Set<Waiter>();
  readonly #result: Promise<object>;
  #latest = 'Starting';

  constructor(work: JobWork) {
    const began = (run: string): void => {
      this.run = run;
    };
    this.#result = work({ lifetime: this.#lifetime, tell: (line) => this.#tell(line), began }).finally(async () => {
      await this.#lifetime.end();
      this.isOver = true;
    });
    // Whoever collects the job gets the error.
    this.#result.catch(() => {});
  }

  cancel(): void {
    void this.#lifetime.end();
  }

  /** The result, or how to collect it if the waiter gives up first. */
  async wait(waiter: Waiter): Promise<object> {
    let timer: NodeJS.Timeout | undefined;
    const givenUp = new Promise<null>((resolve) => {
      timer = setTimeout(resolve, waiter.seconds * 1000, null).unref();
      waiter.signal.addEventListener('abort', () => resolve(null));
    });
    this.#waiters.add(waiter);
    try {
      return (await Promise.race([this.#result, givenUp])) ?? this.#pending();
    } finally {
      clearTimeout(timer);
      this.#waiters.delete(waiter);
    }
  }

  #pending(): object {
    const next = `There is no result yet. Call collect with id "${this.id}".`;
    return { status: 'running', job: this.id, run: this.run, progress: this.#latest, next };
  }

  #tell(line: string): void {
    this.#latest = oneLine(line, 300);
    for (const { tell } of this.#waiters) tell(this.#latest);
  }
}
