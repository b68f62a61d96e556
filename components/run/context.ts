import type { Session } from '../../src/engine/driver.ts';
import type { Intent } from '../../src/engine/intents.ts';
import type { RunState } from '../../src/engine/state.ts';
import type { Finding } from '../../src/findings/finding.ts';
import type { RoomApi } from '../../src/workflows/council/room-api.ts';
import type { Controls } from '../app/controls.ts';
import type { Binding } from '../keys/binding.ts';
import type { PaneContext } from '../panes/pane-keys.ts';
import type { RunFix } from '../work/use-fix.tsx';
import type { View, ViewChange } from './view.ts';

/** The way from one screen of the council room to another. */
export interface Navigation {
  readonly councils: RoomApi;
  showRun(session: Promise<Session>): Promise<void>;
  showStart(): void;
}

/** What the keys of a run act on. */
export interface RunKeyContext extends PaneContext {
  readonly controls: Controls;
  readonly session: Session;
  readonly state: RunState;
  readonly view: View;
  /** Null where no other council can be convened, as in a workflow. */
  readonly navigation: Navigation | null;
  readonly fix: RunFix;
  change(change: ViewChange): void;
  selected(): Finding | null;
  /** Carries out the intent, then says `done`. */
  send(intent: Intent, done: string): Promise<void>;
}

const group = 'Filter';

export const FILTER_KEYS: readonly Binding<RunKeyContext>[] = [
  {
    keys: ['enter', 'tab'],
    help: 'Keep the filter',
    group,
    hint: ['⏎', 'keep'],
    run: (context) => context.change({ type: 'keep-filter' }),
  },
  {
    keys: ['esc'],
    help: 'Clear the filter',
    group,
    hint: ['esc', 'clear'],
    run: (context) => context.change({ type: 'back' }),
  },
  {
    keys: ['down', 'up'],
    help: 'Move among the matches',
    group,
    hint: ['↑/↓', 'move'],
    run: (context, key) => context.panes.move({ type: 'scroll', key }),
  },
];
