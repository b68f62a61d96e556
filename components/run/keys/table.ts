import type { Binding } from '../../keys/binding.ts';
import { bindKeys, GENERAL } from '../../keys/binding.ts';
import { helpKey, leavingKeys } from '../../keys/general-keys.tsx';
import { PANE_KEYS } from '../../panes/pane-keys.ts';
import type { RunKeyContext } from '../context.ts';
import { canGoBack } from '../view.ts';
import { TO_CHANGE_KEYS } from './change.ts';
import { COUNCIL_KEYS, interrupting } from './council.tsx';
import { FINDING_KEYS } from './findings.tsx';
import { FIX_KEYS } from './fix.tsx';
import { POST_KEYS } from './post.tsx';
import { PROOF_KEYS } from './proofs.tsx';
import { RESULT_KEYS } from './results.tsx';
import { SUGGESTION_KEYS } from './suggestion.tsx';
import { TRIAGE_KEYS } from './triage.tsx';

const LEGEND: [mark: string, meaning: string][] = [
  ['2/2', 'Members who raised it without seeing each other'],
  ['chk', 'Found by a floor check, with no model'],
  ['you', 'Your own finding'],
  ['✓', 'The quoted code is really there'],
  ['?', 'The quoted code was not found, so the finding does not count'],
  ['·', 'The subject has no files to cite'],
];

export const QUIT_KEYS = leavingKeys((context: RunKeyContext) =>
  interrupting(context, 'Quit?', 'stop and quit', () => context.controls.device.quit()),
);

/** The key table of a run. The footer takes its hints in this order. */
export const RUN_KEYS: readonly Binding<RunKeyContext>[] = [
  ...FINDING_KEYS,
  ...TRIAGE_KEYS,
  ...SUGGESTION_KEYS,
  ...TO_CHANGE_KEYS,
  ...PROOF_KEYS,
  ...COUNCIL_KEYS,
  ...FIX_KEYS,
  ...RESULT_KEYS,
  ...POST_KEYS,
  ...PANE_KEYS,
  {
    keys: ['esc'],
    help: 'Close the finding, selection, zoom or filter',
    group: GENERAL,
    hint: ['esc', 'back'],
    hinted: ({ view }) => canGoBack(view),
    run: (context) => context.change({ type: 'back' }),
  },
  helpKey((context) => ({
    keys: bindKeys(RUN_KEYS, context),
    legend: { title: 'Marks in the findings', marks: LEGEND },
  })),
  ...QUIT_KEYS,
];
