import { type Finding, locationOf } from '../../../src/findings/finding.ts';
import { labelRefusal } from '../../../src/workflows/rail/label.ts';
import type { Binding } from '../../keys/binding.ts';
import { clamp } from '../../keys/scroll.ts';
import { severityBadge } from '../../text/marks.ts';
import { type Row, span } from '../../text/row.ts';
import type { RunKeyContext } from '../context.ts';
import { editorRefusal, openInEditor } from '../editor.ts';
import { DETAIL, FINDINGS, listedFindings } from '../view.ts';
import { askLabel } from './rail.tsx';

const group = 'Findings';

export const FINDING_KEYS: readonly Binding<RunKeyContext>[] = [
  findingKey({
    keys: ['enter'],
    help: 'Open the finding',
    hint: ['⏎', 'evidence'],
    hinted: (context) => context.panes.focused === FINDINGS && !context.view.detail,
    run: (context) => context.change({ type: 'open' }),
  }),
  findingKey({
    keys: ['J', 'K'],
    help: 'Next or previous finding',
    hint: ['J/K', 'next'],
    hinted: (context) => context.panes.focused === DETAIL,
    run(context, { id }, key) {
      const ids = listedFindings(context.state, context.view).findings.map((finding) => finding.id);
      context.change({
        type: 'select',
        finding: ids[clamp(ids.indexOf(id) + (key === 'J' ? 1 : -1), ids.length - 1)] ?? id,
      });
    },
  }),
  findingKey({
    keys: ['L'],
    help: "Label a block by the rail's peer",
    hint: ['L', 'label'],
    applies: ({ state }) => state.kind === 'rail',
    refusal: ({ session }, { id }) => labelRefusal(session.run, id),
    run: askLabel,
  }),
  findingKey({
    keys: ['e'],
    help: 'Open in $VISUAL or $EDITOR',
    hint: ['e', 'edit'],
    hinted: ({ view }) => view.detail,
    refusal: (_, { evidence }) => editorRefusal(evidence),
    run: ({ controls, state }, { evidence }) => openInEditor(controls, state.subject, evidence),
  }),
  {
    keys: ['/'],
    help: 'Filter by severity, status, path or word',
    group,
    refusal: ({ state }) => (state.findings.length === 0 ? 'There are no findings to filter.' : null),
    run: (context) => context.change({ type: 'filter' }),
  },
  {
    keys: ['.'],
    help: 'Toggle decided and uncounted findings',
    group,
    run(context) {
      const { view, controls } = context;
      context.change({ type: 'list', to: { hidesDecided: !view.hidesDecided } });
      controls.say(view.hidesDecided ? 'The list shows every finding.' : 'The list shows only undecided findings.');
    },
  },
  {
    keys: ['b'],
    help: 'Toggle grouping by file',
    group,
    run(context) {
      const finding = context.selected();
      context.change({ type: 'list', to: { byFile: !context.view.byFile } });
      if (finding) context.change({ type: 'select', finding: finding.id });
    },
  },
];

export function onFindings(context: RunKeyContext): boolean {
  return [FINDINGS, DETAIL].includes(context.panes.focused);
}

export function findingTitle({ severity, title, evidence }: Finding): Row {
  return [severityBadge(severity), span(` ${title} `, 'bold'), span(locationOf(evidence), 'blue')];
}

interface FindingBinding extends Omit<Binding<RunKeyContext>, 'group' | 'refusal' | 'run'> {
  refusal?(context: RunKeyContext, finding: Finding): string | null;
  run(context: RunKeyContext, finding: Finding, key: string): void | Promise<void>;
}

/** A key that acts on the selected finding, as long as the user can see which one that is. */
export function findingKey(binding: FindingBinding): Binding<RunKeyContext> {
  return {
    hinted: onFindings,
    ...binding,
    group,
    refusal(context) {
      const finding = context.selected();
      if (!finding) return 'No finding is selected.';
      if (context.view.paneState.zoomed && !onFindings(context)) return 'The findings are out of view. Press z first.';
      return binding.refusal?.(context, finding) ?? null;
    },
    run: (context, key) => binding.run(context, context.selected() as Finding, key),
  };
}
