import { setTimeout as sleep } from 'node:timers/promises';
import { WriteGuardError } from '../../builders/write-guard.ts';
import { CouncilError } from '../../common/errors.ts';
import { refuseConfined } from '../../engine/confinement.ts';
import type { RunContext } from '../../engine/context.ts';
import { Desk } from '../../engine/desk.ts';
import type { Run } from '../../engine/run.ts';
import { onShutdown } from '../../process/shutdown.ts';
import { tryLock } from '../../record/lock.ts';
import { hasEnded, nextStep, type Step } from './agenda.ts';
import { type PairEvent, SEATS, type SeatName } from './events.ts';
import { Implementer } from './implementer.ts';
import { dueTo } from './messages.ts';
import { readSeatRuns } from './queries.ts';
import { reviewRound } from './reviewer.ts';
import type { PairState } from './state.ts';
import { changePair, driverLock, driverOf, readPair } from './store.ts';
import type { Turn, TurnEnd } from './turn.ts';
import { verifyRound } from './verify.ts';

// How soon a whisper or a collapse from another terminal is noticed.
const POLL_MS = 200;

/** Drives a pair from wherever its record stands, until no seat has anything to do. Null is the latest pair. */
export async function drivePair(context: RunContext, run: string | null): Promise<PairSession> {
  const state = readPair(context.folders, run);
  const live = Object.values(state.seats).flatMap((seat) => (hasEnded(seat) ? [] : seat.participant));
  context.project.requireTrust({ seats: live.map(({ seat }) => seat) });
  refuseConfined(live, context);
  const [impl = [], review = []] = await Promise.all(SEATS.map((seat) => readSeatRuns(context, state, seat)));
  const session = new PairSession(context, state, { impl, review });
  session.proceed();
  return session;
}

export class PairSession {
  readonly context: RunContext;
  /** Each seat's child runs, oldest first. The one under way is live. */
  readonly runs: Record<SeatName, Run[]>;
  state: PairState;
  readonly #desk: Desk;
  readonly #listeners = new Set<() => void>();
  readonly #busy = new Map<SeatName, { done: Promise<void>; stop: AbortController }>();
  #work: Promise<void> = Promise.resolve();
  #driving = false;
  #closed = false;
  #interrupted = false;
  #forget = (): void => {};

  constructor(context: RunContext, state: PairState, runs: Record<SeatName, Run[]>) {
    this.context = context;
    this.state = state;
    this.runs = runs;
    this.#desk = new Desk(context.folders);
  }

  get isDriving(): boolean {
    return this.#driving;
  }

  get wasInterrupted(): boolean {
    return this.#interrupted;
  }

  /** Starts driving, with another try for a seat that failed or was interrupted. Refuses while another process drives. */
  proceed(): void {
    if (this.#driving || this.#closed) return;
    const { folders } = this.context;
    const { id } = this.state;
    const release = tryLock(driverLock(folders, id));
    if (!release) {
      throw new CouncilError(
        `Pair ${id} is driven by process ${driverOf(folders, id)}.`,
        '`council pair list` and `observe` show it meanwhile; `whisper` and `collapse` steer it.',
      );
    }
    this.#driving = true;
    this.#closeFirstOnShutdown();
    this.#work = this.#drive().finally(() => {
      this.#driving = false;
      release();
      this.#forget();
      this.#tell();
    });
    // Whoever waits in `settled` gets the error.
    this.#work.catch(() => {});
    this.#tell();
  }

  settled(): Promise<void> {
    return this.#work;
  }

  /** Interrupts the turns under way. The pair can be resumed. */
  async close(): Promise<void> {
    this.#closed = true;
    this.#interrupted ||= this.#driving;
    for (const { stop } of this.#busy.values()) stop.abort();
    await this.#work.catch(() => {});
  }

  /** Tells of each change of `state` and `runs`. Returns a function that stops. */
  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Takes in what other commands have recorded. */
  refresh(): void {
    this.#show(readPair(this.context.folders, this.state.id));
  }

  async #drive(): Promise<void> {
    const implementer = new Implementer();
    try {
      await this.#change(({ seats, collapse }) =>
        SEATS.filter((seat) => !collapse && ['working', 'failed'].includes(seats[seat].status)).map((seat) => {
          return { type: 'moved', seat, status: 'waiting' };
        }),
      );
      while (!this.#closed) {
        this.refresh();
        if (this.state.collapse?.withSeats) for (const { stop } of this.#busy.values()) stop.abort();
        const due = SEATS.find((seat) => !this.#busy.has(seat) && nextStep(this.state, seat));
        if (due) await this.#begin(due, implementer);
        else if (this.#busy.size === 0) break;
        else await Promise.race([...this.#turns(), sleep(POLL_MS)]);
      }
    } finally {
      for (const { stop } of this.#busy.values()) stop.abort();
      await Promise.allSettled(this.#turns());
      await implementer.close(hasEnded(this.state.seats.impl) ? 'finished' : 'interrupted');
      await this.#desk.clear();
    }
  }

  /** The step is chosen under the lock, so that no seat ends past a whisper or begins past a collapse. */
  async #begin(seat: SeatName, implementer: Implementer): Promise<void> {
    let step = null as Step | null;
    const state = await this.#change((now) => {
      step = nextStep(now, seat);
      if (step?.type !== 'end') return step ? [{ type: 'moved', seat, status: 'working' }] : [];
      return [{ type: 'moved', seat, status: step.error ? 'stopped' : 'completed', error: step.error }];
    });
    if (!step || step.type === 'end') return;
    const stop = new AbortController();
    if (this.#closed) stop.abort();
    const turn: Turn = {
      context: this.context,
      state,
      seat,
      signal: stop.signal,
      begin: (run) => this.#asked(turn, run),
    };
    const work =
      step.type === 'build'
        ? implementer.build(turn)
        : step.type === 'verify'
          ? verifyRound(turn, step.round)
          : reviewRound(turn, step.round, this.#desk);
    // A step that breaks down stays in the map, where the driver's next wait meets its error.
    const done = work.catch(explain).then((end) => this.#finish(turn, end));
    done.catch(() => {});
    this.#busy.set(seat, { done, stop });
  }

  async #asked({ state, seat }: Turn, run: Run): Promise<void> {
    this.#closeFirstOnShutdown();
    const { id } = run.state;
    this.runs[seat] = [...this.runs[seat].filter((other) => other.state.id !== id), run];
    await this.#change(() => [{ type: 'asked', seat, run: id, messages: dueTo(state, seat).map((one) => one.id) }]);
  }

  async #finish({ seat, signal }: Turn, end: TurnEnd): Promise<void> {
    const error = signal.aborted ? undefined : end.error;
    const status = error ? (end.stops ? 'stopped' : 'failed') : 'waiting';
    await this.#change(({ collapse }) => [
      ...end.events,
      { type: 'moved', seat, status: collapse?.withSeats ? 'collapsed' : status, error },
    ]);
    this.#busy.delete(seat);
  }

  #turns(): Promise<void>[] {
    return [...this.#busy.values()].map(({ done }) => done);
  }

  /** Clean-ups run newest first. A review that closed before its driver would only be begun again. */
  #closeFirstOnShutdown(): void {
    this.#forget();
    this.#forget = onShutdown(() => this.close());
  }

  async #change(decide: (state: PairState) => PairEvent[]): Promise<PairState> {
    const state = await changePair(this.context, this.state.id, decide);
    this.refresh();
    return state;
  }

  #show(state: PairState): void {
    if (state.entries === this.state.entries) return;
    this.state = state;
    this.#tell();
  }

  #tell(): void {
    for (const listener of this.#listeners) listener();
  }
}

/** What the user can mend fails the seat, and leaves the other at work. */
function explain(error: unknown): TurnEnd {
  if (!(error instanceof CouncilError)) throw error;
  const kind = error instanceof WriteGuardError ? 'write_guard' : 'seat_failed';
  return { events: [], error: { kind, reason: error.message, remedy: error.remedy } };
}
