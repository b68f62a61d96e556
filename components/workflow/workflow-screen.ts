import type { Run } from '../../src/engine/run.ts';
import { confirmDialog, helpDialog } from '../kit/dialogs/reader.ts';
import { type Binding, bindKeys, GENERAL, type Key } from '../kit/keys.ts';
import type { Pane } from '../kit/pane.ts';
import { drawPanes, focusedPane, type Grid, NEW_PANE_STATE, type PaneMove, reducePanes } from '../kit/pane-grid.ts';
import { PANE_KEYS, type PaneContext } from '../kit/pane-keys.ts';
import type { Controls, Screen } from '../kit/screen.ts';
import { Transcript } from '../stream/transcript.ts';
import { badge } from '../text/marks.ts';
import { clip, gap, type Row, type Size, span, spread } from '../text/row.ts';

/** What sets one workflow's screen apart from another's. */
export interface WorkflowView {
  name: string;
  /** The command that carries on after quitting. */
  resumedBy: string;
  title(): string;
  standing(): Row;
  isAtWork(): boolean;
  /** Its child runs so far. */
  runs(): readonly Run[];
  subscribe(listener: () => void): () => void;
  grid(transcripts: ReadonlyMap<Run, Transcript>, size: Size): Grid;
  keys(): Key[];
}

const CLOCK_MS = 1000;

/** A header above panes in which a workflow's child runs stream. */
export class WorkflowScreen implements Screen, PaneContext {
  readonly #controls: Controls;
  readonly #workflow: WorkflowView;
  readonly #transcripts = new Map<Run, Transcript>();
  #paneState = NEW_PANE_STATE;
  #size: Size = { width: 0, height: 0 };

  constructor(controls: Controls, workflow: WorkflowView) {
    this.#controls = controls;
    this.#workflow = workflow;
  }

  enter(): () => void {
    const [controls, workflow] = [this.#controls, this.#workflow];
    const clock = setInterval(() => workflow.isAtWork() && controls.refresh(), CLOCK_MS).unref();
    const leavers = [(): void => clearInterval(clock)];
    let wasAtWork = false;
    const follow = (): void => {
      for (const run of workflow.runs().filter((one) => !this.#transcripts.has(one))) {
        const transcript = new Transcript();
        this.#transcripts.set(run, transcript);
        leavers.push(
          run.subscribe((event) => transcript.follow(event)),
          run.subscribe(() => controls.refresh()),
        );
      }
      if (wasAtWork && !workflow.isAtWork()) controls.device.bell();
      wasAtWork = workflow.isAtWork();
      controls.refresh();
    };
    leavers.push(workflow.subscribe(follow));
    follow();
    return () => {
      for (const leave of leavers) leave();
    };
  }

  draw({ width, height }: Size): Row[] {
    const workflow = this.#workflow;
    const name = [badge('council', 'accent'), gap(1), span(workflow.name, 'bold'), gap(2), span(workflow.title())];
    const header = spread(name, clip(workflow.standing(), Math.floor(width / 2)), width - 2);
    this.#size = { width, height: height - 1 };
    return [[gap(1), ...header], ...drawPanes(this.#paneState, this.#grid(), this.#size)];
  }

  keys(): Key[] {
    const general: Binding<void>[] = [
      {
        keys: ['?'],
        help: 'Show the keys',
        group: GENERAL,
        hint: ['?', 'help'],
        run: () => this.#controls.open(helpDialog(this.#controls, this.keys())),
      },
      {
        keys: ['q', 'ctrl+c'],
        help: 'Quit; q asks first while seats are at work',
        group: GENERAL,
        hint: ['q', 'quit'],
        run: () => this.#quit(),
      },
    ];
    return [...this.#workflow.keys(), ...bindKeys(PANE_KEYS, this), ...bindKeys(general, undefined)];
  }

  move(move: PaneMove): void {
    this.#paneState = reducePanes(this.#paneState, move, this.#grid(), this.#size);
  }

  focused(): Pane {
    return focusedPane(this.#paneState, this.#grid());
  }

  #grid(): Grid {
    return this.#workflow.grid(this.#transcripts, this.#size);
  }

  #quit(): void {
    const quit = (): void => this.#controls.device.quit();
    if (!this.#workflow.isAtWork()) return quit();
    const text = `The seats are at work. What they have done is kept, and \`${this.#workflow.resumedBy}\` carries on from it.`;
    this.#controls.open(confirmDialog(this.#controls, { title: 'Quit?', text, verb: 'stop and quit' }, quit));
  }
}
