import { helpDialog, KEY_COLUMN } from '../../kit/dialogs/reader.ts';
import { type Binding, bindKeys, GENERAL } from '../../kit/keys.ts';
import { PANE_KEYS } from '../../kit/pane-keys.ts';
import { fit, type Row, span } from '../../text/row.ts';
import { wrap } from '../../text/wrap.ts';
import type { RunKeyContext } from '../context.ts';
import { canGoBack } from '../view.ts';
import { COUNCIL_KEYS, interrupting } from './council.ts';
import { FINDING_KEYS } from './findings.ts';
import { FIX_KEYS } from './fix.ts';
import { PROOF_KEYS } from './proofs.ts';
import { RESULT_KEYS } from './results.ts';

const LEGEND: [mark: string, meaning: string][] = [
  ['2/2', 'Members who raised it without seeing each other'],
  ['chk', 'Found by a floor check, with no model'],
  ['✓', 'The quoted code is really there'],
  ['?', 'The quoted code was not found, so the finding does not count'],
  ['·', 'The subject has no files to cite'],
];

/** The key table of a run. The footer takes its hints in this order. */
export const RUN_KEYS: readonly Binding<RunKeyContext>[] = [
  ...FINDING_KEYS,
  ...PROOF_KEYS,
  ...COUNCIL_KEYS,
  ...FIX_KEYS,
  ...RESULT_KEYS,
  ...PANE_KEYS,
  {
    keys: ['esc'],
    help: 'Back: close the finding, the zoom or the filter',
    group: GENERAL,
    hint: ['esc', 'back'],
    hinted: ({ view }) => canGoBack(view),
    run: (context) => context.change({ type: 'back' }),
  },
  {
    keys: ['?'],
    help: 'Show the keys',
    group: GENERAL,
    hint: ['?', 'help'],
    run: (context) => context.controls.open(helpDialog(context.controls, bindKeys(RUN_KEYS, context), legendRows)),
  },
  {
    keys: ['q', 'ctrl+c'],
    help: 'Quit; q asks first while seats are at work',
    group: GENERAL,
    hint: ['q', 'quit'],
    run: (context) => interrupting(context, 'Quit?', 'stop and quit', () => context.controls.device.quit()),
  },
];

function legendRows(width: number): Row[] {
  return [
    [span('Marks in the findings', 'bold')],
    ...LEGEND.flatMap(([mark, meaning]) =>
      wrap([span(meaning)], width, fit([span(`  ${mark}`, 'accent')], KEY_COLUMN)),
    ),
  ];
}
