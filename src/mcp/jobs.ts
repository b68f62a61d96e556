import { CouncilError } from '../common/errors.ts';
import { withOwnSecrets } from '../subject/secrets/scope.ts';
import { Job, type JobWork, type Waiter } from './job.ts';

const MOST_KEPT = 50;
const MOST_RUNNING = 8;

/** The server's jobs. One that has ended is kept, since the answer that carried its result may never have arrived. */
export class Jobs {
  #jobs: Job[] = [];

  /** Cancelling this call cancels the job. Once it has returned, only `cancel` does. */
  async start(work: JobWork, waiter: Waiter): Promise<object> {
    const running = this.#jobs.filter(({ isOver }) => !isOver);
    if (running.length >= MOST_RUNNING) {
      const ids = running.map(({ id }) => id).join(', ');
      throw new CouncilError(
        `${MOST_RUNNING} jobs are running already: ${ids}.`,
        'Collect or cancel one of them first.',
      );
    }
    waiter.signal.throwIfAborted();
    const job = withOwnSecrets(() => new Job(work));
    this.#jobs = [...this.#jobs.filter(({ isOver }) => isOver).slice(-MOST_KEPT), ...running, job];
    const cancel = (): void => job.cancel();
    waiter.signal.addEventListener('abort', cancel);
    return job.wait(waiter).finally(() => waiter.signal.removeEventListener('abort', cancel));
  }

  /** By its own id, or by its run's while it is at work. */
  find(id: string): Job | undefined {
    return this.#jobs.find((job) => job.id === id || (job.run === id && !job.isOver));
  }

  cancelAll(): void {
    for (const job of this.#jobs) job.cancel();
  }
}
