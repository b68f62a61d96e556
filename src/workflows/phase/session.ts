import type { Work } from '../../builders/read-work.ts';
import { readWork } from '../../builders/read-work.ts';
import type { RunContext } from '../../engine/context.ts';
import { Driver } from '../../engine/driver.ts';
import type { Run } from '../../engine/run.ts';
import { readRun } from '../../engine/store/store.ts';
import { whoActs } from '../../record/identity.ts';
import { listRuns } from '../../record/runs.ts';
import { closePhases } from './close.ts';
import { drivePhases } from './drive.ts';
import { awaitsDelivery } from './results.ts';
import { resumePhases } from './resume.ts';
import { observerOf } from './review.ts';
import type { PhaseState, Resumption } from './state.ts';
import { readPhaseState } from './store.ts';
import { rulingLines } from './text.ts';

const EARLIER_RUNS = 12;

/** Drives `phase run`. It holds the run only while it works, so a HOLD can be settled from anywhere. */
export class PhaseSession extends Driver {
  readonly kind = 'phase';
  readonly id: string;
  state: PhaseState;
  /** The builder's turns and the reviews, oldest first. */
  runs: Run[];
  /** The work that passed and that the user does not have yet, masked. */
  patch: Work | null = null;
  /** What closing the run did. */
  notes: string[] = [];
  #activity = '';

  constructor(context: RunContext, state: PhaseState) {
    super(context);
    this.id = state.id;
    this.state = state;
    const earlier = listRuns(context.folders, ({ parent }) => parent === state.id, EARLIER_RUNS);
    this.runs = earlier.reverse().map(({ id }) => readRun(context.folders, id));
  }

  static async open(context: RunContext, runId?: string): Promise<PhaseSession> {
    return new PhaseSession(context, await readPhaseState(context.folders, { runId }));
  }

  /** Null while nothing is at work. */
  get activity(): string | null {
    return this.isWorking ? this.#activity : null;
  }

  async resume(choice: Resumption['choice'], reason: string): Promise<void> {
    const by = await whoActs(this.context.folders);
    await resumePhases(this.context, { runId: this.id, choice, reason, by, confirmed: 'terminal' });
    await this.#reload();
    this.proceed();
  }

  async deliver(work: 'apply' | 'merge'): Promise<void> {
    const { warnings } = await closePhases(this.context, { runId: this.id, work });
    this.notes = warnings;
    await this.#reload();
  }

  protected async work(signal: AbortSignal): Promise<void> {
    this.#activity = 'starting';
    const told = observerOf((news) => this.tell(news), signal);
    try {
      await drivePhases(this.context, {
        runId: this.id,
        signal,
        onActivity: (activity) => {
          this.#activity = activity;
          told.onActivity(activity);
        },
        onRun: (run) => {
          this.runs = [...this.runs, run];
          told.onRun(run);
        },
        onState: (state) => {
          this.state = state;
          this.tell({ type: 'changed' });
        },
        onDecision: (decided) => this.tell({ type: 'line', text: rulingLines(decided).join('\n') }),
      });
    } finally {
      await this.#reload();
    }
  }

  async #reload(): Promise<void> {
    const state = await readPhaseState(this.context.folders, { runId: this.id });
    const { worktree, approved, delivered } = state;
    this.patch =
      worktree && approved && awaitsDelivery(state)
        ? await readWork(worktree, delivered ?? worktree.start, approved, this.context.folders)
        : null;
    this.state = state;
    this.tell({ type: 'changed' });
  }
}
