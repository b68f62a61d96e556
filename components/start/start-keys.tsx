import type { Session } from '../../src/engine/driver.ts';
import type { Controls } from '../app/controls.ts';
import { PresetDialog } from '../dialogs/preset-dialog.tsx';
import type { Binding } from '../keys/binding.ts';
import { bindKeys, GENERAL } from '../keys/binding.ts';
import { helpKey } from '../keys/general-keys.tsx';
import { SCROLL_KEYS } from '../keys/scroll.ts';
import type { Navigation } from '../run/context.ts';
import { textBox, textOf } from '../text/text-box.ts';
import { requestOf, type Start, type StartChange } from './start.ts';
import { SubjectDialog } from './subject-dialog.tsx';

export interface StartContext {
  readonly controls: Controls;
  readonly navigation: Navigation;
  readonly start: Start;
  change: (change: StartChange) => void;
  /** Says `busy` until the session is there, and then shows it. */
  leaveFor(busy: string, session: () => Promise<Session>): Promise<void>;
}

const RECENT_COMMITS = 50;
const group = 'Start screen';
const typing = ({ start }: StartContext): boolean => start.cursor === null;
const browsing = (context: StartContext): boolean => !typing(context);

export const START_KEYS: readonly Binding<StartContext>[] = [
  { keys: ['enter'], help: 'Convene the council', group, hint: ['⏎', 'convene'], applies: typing, run: convene },
  {
    keys: ['enter'],
    help: 'Open the past run',
    group,
    hint: ['⏎', 'open'],
    applies: browsing,
    run(context) {
      const { runs, cursor } = context.start;
      return context.leaveFor('Opening the run', () => context.navigation.councils.open(runs?.[cursor ?? 0]?.id ?? ''));
    },
  },
  {
    keys: SCROLL_KEYS,
    shown: 'j k ↓ ↑ g G',
    help: 'Move among the past runs',
    group,
    hint: ['j/k', 'move'],
    applies: browsing,
    run: (context, key) => context.change({ type: 'move', key }),
  },
  { keys: ['ctrl+p'], help: 'Choose the preset', group, hint: ['^P', 'preset'], run: choosePreset },
  {
    keys: ['ctrl+o'],
    help: 'Choose the subject',
    group,
    hint: ['^O', 'subject'],
    run: chooseSubject,
  },
  {
    keys: ['tab', 'shift+tab'],
    help: 'Switch between request and past runs',
    group,
    hint: ['tab', 'switch box'],
    refusal: ({ start }) => (start.runs?.length ? null : 'There are no past runs here yet.'),
    run: (context) => context.change({ type: 'set', to: { cursor: typing(context) ? 0 : null } }),
  },
  {
    keys: ['up', 'down'],
    help: 'Recall an earlier request',
    group,
    hint: ['↑', 'history'],
    hinted: ({ start }) => Boolean(start.runs?.length),
    applies: typing,
    run: (context, key) => context.change({ type: 'recall', by: key === 'up' ? 1 : -1 }),
  },
  {
    keys: ['ctrl+j', 'alt+enter'],
    help: 'Begin a new line',
    group,
    hint: ['^J', 'new line'],
    applies: typing,
    run: (context, key) => context.change({ type: 'edit', edit: { key } }),
  },
  {
    keys: ['esc'],
    help: 'Clear your choices, then the request',
    group,
    run(context) {
      const { preset, subject } = context.start;
      const cleared = preset || subject ? { preset: null, subject: null } : { box: textBox() };
      const to = browsing(context) ? { cursor: null } : cleared;
      context.change({ type: 'set', to });
    },
  },
  {
    ...helpKey((context: StartContext) => ({ keys: bindKeys(START_KEYS, context) })),
    applies: (context) => browsing(context) || textOf(context.start.box) === '',
  },
  { keys: ['q'], help: 'Quit', group: GENERAL, hint: ['q', 'quit'], applies: browsing, run: quit },
  { keys: ['ctrl+c'], help: 'Quit', group: GENERAL, hint: ['^C', 'quit'], applies: typing, run: quit },
];

export function convene(context: StartContext): Promise<void> {
  const { start, navigation } = context;
  return context.leaveFor('Convening', () =>
    navigation.councils.convene(requestOf(start), start.preset, start.subject),
  );
}

function quit({ controls }: StartContext): void {
  controls.device.quit();
}

async function choosePreset(context: StartContext): Promise<void> {
  const { controls, navigation, start } = context;
  const current = navigation.councils.route(requestOf(start), start.preset, start.subject).preset;
  const pick = (preset: string): void => context.change({ type: 'set', to: { preset } });
  controls.open(<PresetDialog presets={await navigation.councils.presets()} current={current} onPick={pick} />);
}

async function chooseSubject({ controls, navigation, change }: StartContext): Promise<void> {
  const commits = await navigation.councils.commits(RECENT_COMMITS);
  controls.open(
    <SubjectDialog
      commits={commits}
      onPick={(subject) => change({ type: 'set', to: { subject, preview: null, cursor: null } })}
    />,
  );
}
