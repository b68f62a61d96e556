import type { Binding } from '../keys/binding.ts';
import type { Panes } from './use-panes.ts';

/** A screen that is made of panes. */
export interface PaneContext {
  readonly panes: Panes;
}

const group = 'Moving';
const scroll = (context: PaneContext, key: string): void => context.panes.move({ type: 'scroll', key });

export const PANE_KEYS: readonly Binding<PaneContext>[] = [
  { keys: ['j', 'k', 'down', 'up'], help: 'Move or scroll a line', group, hint: ['j/k', 'move'], run: scroll },
  { keys: ['pagedown', 'pageup'], help: 'Move a page', group, run: scroll },
  { keys: ['ctrl+d', 'ctrl+u'], help: 'Move half a page', group, run: scroll },
  { keys: ['g', 'G', 'home', 'end'], help: 'Go to the top, or follow the end', group, run: scroll },
  {
    keys: ['tab', 'shift+tab', 'l', 'h', 'right', 'left'],
    shown: 'Tab Shift+Tab l h',
    help: 'Next or previous pane',
    group,
    hint: ['tab', 'pane'],
    run: (context, key) => context.panes.move({ type: 'pane', by: ['tab', 'l', 'right'].includes(key) ? 1 : -1 }),
  },
  {
    keys: ['1', '2', '3', '4', '5', '6', '7', '8', '9'],
    shown: '1…9',
    help: 'Go to that pane',
    group,
    run: (context, key) => context.panes.move({ type: 'focus', pane: Number(key) - 1 }),
  },
  {
    keys: [']', '['],
    help: 'Next or previous tab',
    group,
    hint: ['[ ]', 'tabs'],
    urgent: true,
    refusal: (context) => (context.panes.hasTabs ? null : 'This pane has no other tab.'),
    run: (context, key) => context.panes.move({ type: 'tab', by: key === ']' ? 1 : -1 }),
  },
  {
    keys: ['z'],
    help: 'Toggle full screen',
    group,
    hint: ['z', 'zoom'],
    run: (context) => context.panes.move({ type: 'zoom' }),
  },
];
