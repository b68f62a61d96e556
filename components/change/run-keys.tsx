import { SEVERITIES } from '../../src/common/severity.ts';
import { oneLine } from '../../src/common/text.ts';
import type { Evidence } from '../../src/findings/finding.ts';
import { UNSAFE_PATH } from '../../src/subject/workspace/files.ts';
import { PromptDialog } from '../dialogs/prompt-dialog.tsx';
import { type Binding, bindKeys, GENERAL, type Key } from '../keys/binding.ts';
import type { RunKeyContext } from '../run/context.ts';
import { openInEditor } from '../run/editor.ts';
import { showChange } from '../run/keys/change.ts';
import { RUN_KEYS } from '../run/keys/table.ts';
import { FINDINGS } from '../run/view.ts';
import { span } from '../text/row.ts';
import type { Line } from './items.ts';
import { CHANGE, CHANGE_KEYS, type ChangeContext, MOVING_KEYS } from './keys.ts';
import { DIFF } from './place.ts';
import { findingAt, isWithin, type LineRange, rangeAt } from './reading.ts';

interface RunChangeContext extends ChangeContext {
  run: RunKeyContext;
}

const group = CHANGE;

/** What a run adds to the keys of its change. */
export const RUN_CHANGE_KEYS: readonly Binding<RunChangeContext>[] = [
  {
    keys: ['m'],
    help: 'Add your own finding',
    group,
    hint: ['m', 'add finding'],
    refusal: raiseRefusal,
    run: askFinding,
  },
  {
    keys: ['M'],
    help: 'Begin a range of lines',
    group,
    refusal: raiseRefusal,
    run: ({ place, cursor, go }) => go({ ...place, anchor: place.anchor === null ? cursor.piece.item.key : null }),
  },
  {
    keys: ['e'],
    help: 'Edit the line',
    group,
    refusal: ({ file }) =>
      file.binary || UNSAFE_PATH.test(file.path) ? 'This file cannot be opened in an editor.' : null,
    run: (context) => openInEditor(context.controls, context.run.state.subject, evidenceAt(context)),
  },
  { keys: ['c'], help: 'Back to the panes', group, run: ({ close }) => close() },
];

// The help, the way here and the order of the findings' list have no use in the change.
const LEFT_OUT = ['?', 'C', '.', 'b'];
const TAKEN = new Set([
  ...LEFT_OUT,
  ...[...RUN_CHANGE_KEYS, ...CHANGE_KEYS, ...MOVING_KEYS].flatMap(({ keys }) => keys),
]);

/** The change's own keys, and the run's, which act on the finding under the cursor. */
export function keysInChange(run: RunKeyContext, context: ChangeContext): Key[] {
  const finding = context.panes.focused === DIFF ? findingAt(context) : null;
  const onFinding: RunKeyContext = {
    ...run,
    get state() {
      return run.state;
    },
    panes: { ...run.panes, focused: FINDINGS },
    selected: () => run.state.findings.find(({ id }) => id === finding?.id) ?? null,
    change(change) {
      run.change(change);
      if (change.type === 'select') showChange(run, run.state.findings.find(({ id }) => id === change.finding) ?? null);
    },
  };
  const open: Key = {
    keys: ['enter'],
    help: 'Open the finding',
    group: 'Findings',
    hint: ['⏎', 'evidence'],
    run: () => run.change({ type: 'reveal', finding: finding?.id ?? '' }),
  };
  const borrowed = bindKeys(
    RUN_KEYS.filter(({ keys }) => !keys.some((key) => TAKEN.has(key))),
    onFinding,
  ).map((key) =>
    key.group === GENERAL || (finding && ['a', 'd'].includes(key.keys[0] ?? '')) ? key : { ...key, hint: undefined },
  );
  return [...borrowed, ...(finding ? [open] : []), ...bindKeys(RUN_CHANGE_KEYS, { ...context, run })];
}

function raiseRefusal(context: RunChangeContext): string | null {
  const range = context.panes.focused === DIFF ? rangeAt(context) : null;
  if (!range) return 'Move to a line of the diff first.';
  return context.run.session.refusal({
    type: 'raise',
    path: context.file.path,
    ...range,
    severity: 'medium',
    text: '',
  });
}

function askFinding(context: RunChangeContext): void {
  const { controls, file, items, run, update } = context;
  const range = rangeAt(context) as LineRange;
  const lines = range.endLine > range.line ? `${range.line}-${range.endLine}` : range.line;
  const first = items.find((item): item is Line => isWithin(item, range));
  controls.open(
    <PromptDialog
      title="Add a finding"
      about={[
        [span(`${file.path}:${lines}`, 'blue'), span(range.side === 'old' ? ' before the change' : '', 'muted')],
        [span(oneLine(first?.text ?? '', 70))],
        [span('Its first line is the title. Ctrl+J begins another.', 'muted')],
      ]}
      choices={SEVERITIES}
      chosen="medium"
      asks="finding"
      verb="add"
      onSubmit={async (text, severity) => {
        await run.send(
          { type: 'raise', path: file.path, ...range, severity, text },
          'Added your finding. u undoes it.',
        );
        update((place) => ({ ...place, anchor: null }));
      }}
    />,
  );
}

/** The cursor's line as a citation. A removed line stands for the one that now has its place. */
function evidenceAt({ file, cursor }: ChangeContext): Evidence {
  const line = Math.max(1, cursor.piece.item.at);
  const place = file.notebook?.new[line - 1];
  const excerpt = [
    { number: line, mark: ' ' as const, text: '', cited: true, cell: place?.cell, fileLine: place?.line },
  ];
  return { state: 'holds', path: file.path, line, endLine: line, side: 'new', quote: null, problem: null, excerpt };
}
