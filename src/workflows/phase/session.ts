import { readPatch } from '../../builders/changes.ts';
import type { RunContext } from '../../engine/context.ts';
import type { Run } from '../../engine/run.ts';
import { readRun } from '../../engine/store/store.ts';
import { onShutdown } from '../../process/shutdown.ts';
import { whoActs } from '../../record/identity.ts';
import { listRuns } from '../../record/runs.ts';
import { maskSecrets } from '../../subject/secrets/scan.ts';
import { closePhases } from './close.ts';
import { drivePhases } from './drive.ts';
import { readPhaseState } from './ledger.ts';
import { awaitsDelivery } from './results.ts';
import { resumePhases } from './resume.ts';
import type { PhaseState, Resumption } from './state.ts';

const EARLIER_RUNS = 12;

/** `phase run` with a person watching. It holds the run only while it works, so a HOLD can be settled from anywhere. */
export class PhaseSession {
  state: PhaseState;
  /** The builder's turns and the reviews, oldest first. */
  runs: Run[] = [];
  /** Null while nothing is at work. */
  activity: string | null = null;
  /** What stopped the work short. */
  problem: unknown = null;
  /** The work that passed and that the user does not have yet, masked. */
  patch: string | null = null;
  /** What closing the run did. */
  notes: string[] = [];
  readonly context: RunContext;
  readonly #listeners = new Set<() => void>();
  #stop = new AbortController();
  #work: Promise<void> = Promise.resolve();

  constructor(context: RunContext, state: PhaseState) {
    this.context = context;
    this.state = state;
    onShutdown(() => this.stop());
  }

  static async open(context: RunContext, runId?: string): Promise<PhaseSession> {
    const session = new PhaseSession(context, await readPhaseState(context.folders, { runId }));
    const children = (await listRuns(context.folders, { kind: 'phase' })).filter(
      ({ parent }) => parent === session.state.id,
    );
    for (const { id } of children.slice(0, EARLIER_RUNS).reverse())
      session.runs.push(await readRun(context.folders, id));
    return session;
  }

  /** Returns a function that stops listening. */
  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  proceed(): void {
    if (this.activity !== null) return;
    this.#stop = new AbortController();
    this.#update({ activity: 'starting', problem: null });
    this.#work = this.#drive().catch((problem: unknown) => this.#update({ problem, activity: null }));
  }

  /** Interrupts the work, and resolves once the run is let go. */
  stop(): Promise<void> {
    this.#stop.abort();
    return this.#work;
  }

  async resume(choice: Resumption['choice'], reason: string): Promise<void> {
    const by = await whoActs(this.context.folders);
    await resumePhases(this.context, { runId: this.state.id, choice, reason, by, confirmed: 'terminal' });
    await this.#reload();
    this.proceed();
  }

  async deliver(work: 'apply' | 'merge'): Promise<void> {
    const { warnings } = await closePhases(this.context, { runId: this.state.id, work });
    this.notes = warnings;
    await this.#reload();
  }

  async #drive(): Promise<void> {
    try {
      await drivePhases(this.context, {
        runId: this.state.id,
        signal: this.#stop.signal,
        onActivity: (activity) => this.#update({ activity }),
        onState: (state) => this.#update({ state }),
        onRun: (run) => this.#update({ runs: [...this.runs, run] }),
      });
    } finally {
      await this.#reload();
    }
    this.#update({ activity: null });
  }

  async #reload(): Promise<void> {
    const state = await readPhaseState(this.context.folders, { runId: this.state.id });
    const { worktree, approved, delivered } = state;
    const bytes =
      worktree &&
      approved &&
      awaitsDelivery(state) &&
      (await readPatch(worktree, delivered ?? worktree.start, approved));
    this.#update({ state, patch: bytes ? await maskSecrets(bytes.toString()) : null });
  }

  #update(change: Partial<Pick<PhaseSession, 'state' | 'runs' | 'activity' | 'problem' | 'patch'>>): void {
    Object.assign(this, change);
    for (const listener of this.#listeners) listener();
  }
}
