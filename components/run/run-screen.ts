import type { Session } from '../../src/engine/driver.ts';
import type { Intent } from '../../src/engine/intents.ts';
import type { RunState } from '../../src/engine/state.ts';
import type { Finding } from '../../src/findings/finding.ts';
import { type Binding, bindKeys, type Key } from '../kit/keys.ts';
import type { Pane } from '../kit/pane.ts';
import { drawPanes, focusedPane, type Grid, type PaneMove, reducePanes } from '../kit/pane-grid.ts';
import type { Controls, Screen } from '../kit/screen.ts';
import type { TextEdit } from '../kit/text-box.ts';
import { Transcript } from '../stream/transcript.ts';
import { type Highlighter, loadHighlighter, unhighlighted } from '../text/highlight.ts';
import { type Row, type Size, span } from '../text/row.ts';
import { FILTER_KEYS, type Navigation, type RunKeyContext } from './context.ts';
import { runGrid } from './grid.ts';
import { headerRows } from './header.ts';
import { offerProofs } from './keys/proofs.ts';
import { provingRows } from './proof.ts';
import { type FrameData, NEW_VIEW, reduceView, selectedFinding, type View, type ViewChange } from './view.ts';

const CLOCK_MS = 1000;

/** A run, live or stored: a council, or a workflow's review. */
export class RunScreen implements Screen, RunKeyContext {
  readonly controls: Controls;
  readonly session: Session;
  readonly navigation: Navigation | null;
  view: View = NEW_VIEW;
  readonly #table: readonly Binding<RunKeyContext>[];
  readonly #transcript = new Transcript();
  #highlight: Highlighter | null = null;
  #laid: { frame: FrameData; grid: Grid } | null = null;
  #size: Size = { width: 0, height: 0 };

  constructor(
    controls: Controls,
    session: Session,
    table: readonly Binding<RunKeyContext>[],
    navigation: Navigation | null = null,
  ) {
    this.controls = controls;
    this.session = session;
    this.#table = table;
    this.navigation = navigation;
  }

  get state(): RunState {
    return this.session.run.state;
  }

  enter(): () => void {
    const clock = setInterval(() => this.state.status === 'running' && this.controls.refresh(), CLOCK_MS).unref();
    const unsubscribe = this.session.run.subscribe((event) => {
      this.#transcript.follow(event);
      if (event.type === 'ended' && event.how === 'finished') {
        this.controls.device.bell();
        this.controls.attempt(() => offerProofs(this));
      }
      this.#loadHighlighter();
      this.controls.refresh();
    });
    this.#loadHighlighter();
    return () => {
      clearInterval(clock);
      unsubscribe();
    };
  }

  draw({ width, height }: Size): Row[] {
    const { state } = this;
    const header = headerRows(state, this.session.run.world.now(), width);
    const notice = [...provingRows(state), ...noticeRows(state.notices)];
    this.#size = { width, height: height - header.length - notice.length };
    this.#laid = null;
    return [...header, ...drawPanes(this.view.paneState, this.#grid(), this.#size), ...notice];
  }

  keys(): Key[] {
    return bindKeys<RunKeyContext>(this.view.filtering ? FILTER_KEYS : this.#table, this);
  }

  edit(edit: TextEdit): void {
    this.change({ type: 'edit', edit });
  }

  change(change: ViewChange): void {
    this.view = reduceView(this.view, change);
  }

  move(move: PaneMove): void {
    this.view = { ...this.view, paneState: reducePanes(this.view.paneState, move, this.#grid(), this.#size) };
  }

  focused(): Pane {
    return focusedPane(this.view.paneState, this.#grid());
  }

  selected(): Finding | null {
    return selectedFinding(this.state, this.view);
  }

  async send(intent: Intent, done: string): Promise<void> {
    await this.session.send(intent);
    this.controls.say(done);
  }

  /** Every key asks where the focus is, so the panes are made once for each frame and each change. */
  #grid(): Grid {
    const laid = this.#laid;
    if (laid?.frame.state === this.state && laid.frame.view === this.view) return laid.grid;
    const frame: FrameData = {
      state: this.state,
      view: this.view,
      transcript: this.#transcript,
      highlight: this.#highlight ?? unhighlighted,
      now: this.session.run.world.now(),
    };
    this.#laid = { frame, grid: runGrid(frame, this.#size) };
    return this.#laid.grid;
  }

  #loadHighlighter(): void {
    if (this.#highlight || this.state.findings.length === 0) return;
    this.#highlight = unhighlighted;
    this.controls.attempt(async () => {
      this.#highlight = await loadHighlighter();
    });
  }
}

function noticeRows(notices: readonly string[]): Row[] {
  const latest = notices.at(-1);
  const more = notices.length > 1 ? `${notices.length} notices, all under Details. ` : '';
  return latest ? [[span(' ! ', 'warn', 'bold'), span(more, 'muted'), span(latest, 'warn')]] : [];
}
