import { setTimeout as sleep } from 'node:timers/promises';
import { WriteGuardError } from '../../builders/write-guard.ts';
import { CouncilError } from '../../common/errors.ts';
import { refuseOffline } from '../../engine/confinement.ts';
import type { ContextOptions, RunContext } from '../../engine/context.ts';
import { reopenContext } from '../../engine/context.ts';
import { Driver } from '../../engine/driver.ts';
import type { Run } from '../../engine/run.ts';
import { hasEnded, nextStep, type Step } from './agenda.ts';
import { type PairEvent, SEATS, type SeatName } from './events.ts';
import { Implementer } from './implementer.ts';
import { dueTo } from './messages.ts';
import { readSeatRuns } from './queries.ts';
import { reviewRound } from './reviewer.ts';
import type { PairState } from './state.ts';
import type { PairJournal } from './store.ts';
import { changePair, openPair, readPair } from './store.ts';
import { progressLines } from './text.ts';
import type { PairTurn, TurnEnd } from './turn.ts';
import { verifyRound } from './verify.ts';

// How soon a whisper or a collapse from another terminal is noticed.
const POLL_MS = 200;

/** Drives a pair from wherever its record stands, until no seat has anything to do. Null is the latest pair. */
export function drivePair(context: RunContext, run: string | null): PairSession {
  const journal = openPair(context.folders, run);
  const live = Object.values(journal.state.seats).flatMap((seat) => (hasEnded(seat) ? [] : seat.participant));
  context.project.requireTrust({ seats: live.map(({ seat }) => seat) });
  refuseOffline(live, context);
  return new PairSession(context, journal).proceed();
}

/** The seats of a stored pair are defined where they were when it began. */
export function openPairContext(run: string | null, options: ContextOptions): Promise<RunContext> {
  const { rules, scripted } = readPair(options.folders, run);
  const { configFile = null, effort } = rules.source ?? {};
  return reopenContext({ configFile, effort }, { ...options, scripted });
}

export class PairSession extends Driver {
  readonly kind = 'pair';
  readonly id: string;
  /** Each seat's child runs, oldest first. The one under way is live. */
  readonly runs: Record<SeatName, Run[]>;
  state: PairState;
  readonly #journal: PairJournal;
  readonly #busy = new Map<SeatName, { done: Promise<void>; stop: AbortController }>();

  constructor(context: RunContext, journal: PairJournal) {
    super(context);
    const { id, state } = journal;
    this.id = id;
    this.state = state;
    this.runs = { impl: readSeatRuns(context, state, 'impl'), review: readSeatRuns(context, state, 'review') };
    this.#journal = journal;
    for (const text of progressLines(null, state)) this.tell({ type: 'line', text });
  }

  /** Gives a seat that failed or was interrupted another try. Refuses while another process drives. */
  override proceed(): this {
    if (!this.isWorking && !this.isClosed) this.#journal.hold();
    return super.proceed();
  }

  /** Takes in what other commands have recorded. */
  refresh(): void {
    this.#journal.refresh();
    const before = this.state;
    this.state = this.#journal.state;
    if (this.state === before) return;
    for (const text of progressLines(before, this.state)) this.tell({ type: 'line', text });
    this.tell({ type: 'changed' });
  }

  protected async work(signal: AbortSignal): Promise<void> {
    const implementer = new Implementer();
    try {
      await this.#change(({ seats, collapse }) =>
        SEATS.filter((seat) => !collapse && ['working', 'failed'].includes(seats[seat].status)).map((seat) => {
          return { type: 'moved', seat, status: 'waiting' };
        }),
      );
      while (!signal.aborted) {
        this.refresh();
        if (this.state.collapse?.withSeats) for (const { stop } of this.#busy.values()) stop.abort();
        const due = SEATS.find((seat) => !this.#busy.has(seat) && nextStep(this.state, seat));
        if (due) await this.#begin(due, implementer, signal);
        else if (this.#busy.size === 0) break;
        else await Promise.race([...this.#turns(), sleep(POLL_MS)]);
      }
    } finally {
      for (const { stop } of this.#busy.values()) stop.abort();
      await Promise.allSettled(this.#turns());
      await implementer
        .close(hasEnded(this.state.seats.impl) ? 'finished' : 'interrupted')
        .finally(() => this.#journal.release());
    }
  }

  /** The step is chosen under the lock, so that no seat ends past a whisper or begins past a collapse. */
  async #begin(seat: SeatName, implementer: Implementer, signal: AbortSignal): Promise<void> {
    let step = null as Step | null;
    const state = await this.#change((now) => {
      step = nextStep(now, seat);
      if (step?.type !== 'end') return step ? [{ type: 'moved', seat, status: 'working' }] : [];
      return [{ type: 'moved', seat, status: step.error ? 'stopped' : 'completed', error: step.error }];
    });
    if (!step || step.type === 'end') return;
    const stop = new AbortController();
    const turn: PairTurn = {
      context: this.context,
      state,
      seat,
      signal: AbortSignal.any([signal, stop.signal]),
      begin: (run) => this.#asked(turn, run),
    };
    const work =
      step.type === 'build'
        ? implementer.build(turn)
        : step.type === 'verify'
          ? verifyRound(turn, step.round)
          : reviewRound(turn, step.round);
    // A step that breaks down stays in the map, where the driver's next wait meets its error.
    const done = work.catch(explain).then((end) => this.#finish(turn, end));
    done.catch(() => {});
    this.#busy.set(seat, { done, stop });
  }

  async #asked({ state, seat }: PairTurn, run: Run): Promise<void> {
    const { id } = run.state;
    this.runs[seat] = [...this.runs[seat].filter((other) => other.state.id !== id), run];
    await this.#change(() => [{ type: 'asked', seat, run: id, messages: dueTo(state, seat).map((one) => one.id) }]);
  }

  async #finish({ seat, signal }: PairTurn, end: TurnEnd): Promise<void> {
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

  async #change(decide: (state: PairState) => PairEvent[]): Promise<PairState> {
    const state = await changePair(this.context, this.#journal, decide);
    this.refresh();
    return state;
  }
}

/** What the user can mend fails the seat, and leaves the other at work. */
function explain(error: unknown): TurnEnd {
  if (!(error instanceof CouncilError)) throw error;
  const kind = error instanceof WriteGuardError ? 'write_guard' : 'seat_failed';
  return { events: [], error: { kind, reason: error.message, remedy: error.remedy } };
}
