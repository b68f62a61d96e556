import type { Controls } from '../app/controls.ts';
import { HelpDialog, type HelpProps } from '../dialogs/help-dialog.tsx';
import { type Binding, GENERAL } from './binding.ts';

/** `?`, which lists the keys that `helpOf` gives. */
export function helpKey<Context extends { controls: Controls }>(
  helpOf: (context: Context) => HelpProps,
): Binding<Context> {
  return {
    keys: ['?'],
    help: 'Show the keys',
    group: GENERAL,
    hint: ['?', 'help'],
    run: (context) => context.controls.open(<HelpDialog {...helpOf(context)} />),
  };
}

/** `q`. The two keys after it are the same on every screen, and stand here for the help and the manual. */
export function leavingKeys<Context>(quit: (context: Context) => void | Promise<void>): Binding<Context>[] {
  return [
    { keys: ['q'], help: 'Quit; asks if seats are working', group: GENERAL, hint: ['q', 'quit'], run: quit },
    { keys: [], shown: 'Ctrl+C', help: 'Quit at once', group: GENERAL, run() {} },
    { keys: [], shown: 'Ctrl+Z', help: 'Suspend to the shell', group: GENERAL, run() {} },
  ];
}
