import type { Run } from '../../src/engine/run.ts';
import type { PhaseSession } from '../../src/phase/session.ts';
import { type DeckMove, drawDeck, focusedPane, type Grid, NEW_DECK, reduceDeck } from '../kit/deck.ts';
import type { Streams } from '../kit/ink-device.ts';
import { bindKeys, type Key } from '../kit/keys.ts';
import { mount } from '../kit/mount.tsx';
import type { Pane } from '../kit/pane.ts';
import type { Controls, Screen } from '../kit/screen.ts';
import { Transcript } from '../stream/transcript.ts';
import { badge } from '../text/marks.ts';
import { clip, gap, type Row, type Size, type Span, span, spread } from '../text/row.ts';
import { gatePane, phasesPane } from './gate-panes.ts';
import { PHASE_KEYS, type PhaseContext } from './phase-keys.ts';
import { rolePane } from './seat-panes.ts';

const CLOCK_MS = 1000;

/** Shows a phase run until the user quits. */
export function runPhaseRoom(session: PhaseSession, streams?: Streams): Promise<void> {
  return mount((controls) => controls.show(new PhaseScreen(controls, session)), streams);
}

/** Builder and reviewer side by side, above the phases and the gate's decisions. */
class PhaseScreen implements Screen, PhaseContext {
  readonly controls: Controls;
  readonly session: PhaseSession;
  readonly #transcripts = new Map<Run, Transcript>();
  #deck = NEW_DECK;
  #size: Size = { width: 0, height: 0 };

  constructor(controls: Controls, session: PhaseSession) {
    this.controls = controls;
    this.session = session;
  }

  enter(): () => void {
    const { controls, session } = this;
    const clock = setInterval(() => session.activity && controls.refresh(), CLOCK_MS).unref();
    const leavers = [(): void => clearInterval(clock)];
    let wasAtWork = false;
    const follow = (): void => {
      for (const run of session.runs.filter((one) => !this.#transcripts.has(one))) {
        const transcript = new Transcript();
        this.#transcripts.set(run, transcript);
        leavers.push(
          run.subscribe((event) => transcript.follow(event)),
          run.subscribe(() => controls.refresh()),
        );
      }
      if (wasAtWork && !session.activity) controls.device.bell();
      wasAtWork = session.activity !== null;
      controls.refresh();
    };
    leavers.push(session.subscribe(follow));
    follow();
    return () => {
      for (const leave of leavers) leave();
    };
  }

  draw({ width, height }: Size): Row[] {
    const name = [
      badge('council', 'accent'),
      gap(1),
      span('phase', 'bold'),
      gap(2),
      span(this.session.state.plan.title),
    ];
    const header = spread(name, clip([standingOf(this.session)], Math.floor(width / 2)), width - 2);
    this.#size = { width, height: height - 1 };
    return [[gap(1), ...header], ...drawDeck(this.#deck, this.#grid(), this.#size)];
  }

  keys(): Key[] {
    return bindKeys<PhaseContext>(PHASE_KEYS, this);
  }

  move(move: DeckMove): void {
    this.#deck = reduceDeck(this.#deck, move, this.#grid(), this.#size);
  }

  focused(): Pane {
    return focusedPane(this.#deck, this.#grid());
  }

  /** Whichever half is at work gets the room. */
  #grid(): Grid {
    const { session } = this;
    const now = session.venue.world.now();
    const seats = [rolePane('builder', this.#transcripts, now), rolePane('reviewer', this.#transcripts, now)];
    const rows = [
      { panes: seats, weight: session.activity ? 3 : 2 },
      { panes: [phasesPane(session), gatePane(session)], weight: session.activity ? 2 : 3 },
    ];
    return { rows, home: session.activity ? 'builder' : 'gate' };
  }
}

function standingOf({ state, activity }: PhaseSession): Span {
  if (activity) return span(`● ${state.current ?? 'finishing'} · ${activity}`, 'accent');
  if (state.closed) return span('closed', 'muted');
  if (state.hold) return badge('HOLD', 'warn');
  return state.current === null ? badge('COMPLETE', 'good') : span('■ stopped', 'warn');
}
