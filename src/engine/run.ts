import type { World } from '../common/world.ts';
import type { DurableEvent, RunEvent, TransientEvent } from './events.ts';
import { foldEvents, type RunState, reduce } from './state.ts';

export type Listener = (event: RunEvent, state: RunState) => void;

/** A run's events as they happen: the log, the room and the printers all listen here. */
export class Run {
  state: RunState;
  readonly world: World;
  /** The durable events so far. */
  readonly events: RunEvent[];
  readonly #listeners = new Set<Listener>();

  constructor(events: readonly RunEvent[], world: World, state: RunState = foldEvents(events)) {
    this.events = [...events];
    this.state = state;
    this.world = world;
  }

  emit(body: DurableEvent | TransientEvent, at: number = this.world.now()): void {
    const event: RunEvent = { ...body, at };
    if (event.type !== 'progress') this.events.push(event);
    this.state = reduce(this.state, event);
    for (const listener of this.#listeners) listener(event, this.state);
  }

  /** Returns a function that stops listening. */
  subscribe(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}
