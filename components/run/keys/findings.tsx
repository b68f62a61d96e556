import { SEVERITIES } from '../../../src/common/severity.ts';
import type { Action } from '../../../src/engine/events.ts';
import type { Intent } from '../../../src/engine/intents.ts';
import { type Finding, locationOf } from '../../../src/findings/finding.ts';
import { labelRefusal } from '../../../src/workflows/rail/label.ts';
import { PromptDialog } from '../../dialogs/prompt-dialog.tsx';
import type { Binding } from '../../keys/binding.ts';
import { clamp } from '../../keys/scroll.ts';
import { severityBadge } from '../../text/marks.ts';
import { type Row, span } from '../../text/row.ts';
import type { RunKeyContext } from '../context.ts';
import { editorRefusal, openInEditor } from '../editor.ts';
import { DETAIL, FINDINGS, listedFindings } from '../view.ts';
import { askLabel, sendWithAdr } from './rail.tsx';

const group = 'Findings';
const UNDONE = {
  accept: 'accepting',
  dismiss: 'dismissing',
  severity: 'the severity of',
  reopen: 'reopening',
  raise: 'raising',
};

export const FINDING_KEYS: readonly Binding<RunKeyContext>[] = [
  findingKey({
    keys: ['enter'],
    help: 'Open the finding: its code, the debate and the fix',
    hint: ['⏎', 'evidence'],
    hinted: (context) => context.panes.focused === FINDINGS && !context.view.detail,
    run: (context) => context.change({ type: 'open' }),
  }),
  findingKey({
    keys: ['J', 'K'],
    help: 'Next or previous finding, from any pane',
    hint: ['J/K', 'next'],
    hinted: (context) => context.panes.focused === DETAIL,
    run(context, { id }, key) {
      const { ids } = listedFindings(context.state, context.view);
      context.change({
        type: 'select',
        finding: ids[clamp(ids.indexOf(id) + (key === 'J' ? 1 : -1), ids.length - 1)] ?? id,
      });
    },
  }),
  findingKey({
    keys: ['L'],
    help: "Label a block by the pair rail's peer",
    hint: ['L', 'label'],
    applies: ({ state }) => state.kind === 'rail',
    refusal: ({ session }, { id }) => labelRefusal(session.run, id),
    run: askLabel,
  }),
  findingKey({
    keys: ['a'],
    help: 'Accept the finding, for the fix brief',
    hint: ['a', 'accept'],
    refusal: ({ session }, { id }) => session.refusal({ type: 'accept', finding: id }),
    run: (context, { id }) =>
      context.send({ type: 'accept', finding: id }, `Accepted ${id}. y copies the accepted findings.`),
  }),
  findingKey({
    keys: ['d'],
    help: 'Dismiss the finding, with a reason',
    hint: ['d', 'dismiss'],
    refusal: ({ session }, { id }) => session.refusal({ type: 'dismiss', finding: id, reason: '' }),
    run: (context, finding) =>
      context.controls.open(
        <PromptDialog
          title={`Dismiss ${finding.id}`}
          about={[
            findingTitle(finding),
            [span('It stops counting, here and in later reviews of the same code.', 'muted')],
          ]}
          asks="reason"
          verb="dismiss"
          onSubmit={(reason) =>
            sendWithAdr(
              context,
              { type: 'dismiss', finding: finding.id, reason },
              `Dismissed ${finding.id}. u undoes it.`,
            )
          }
        />,
      ),
  }),
  findingKey({
    keys: ['s'],
    help: "Change the finding's severity, with a reason",
    hint: ['s', 'severity'],
    refusal: ({ session }, finding) => session.refusal(severityIntent(finding, otherSeverity(finding), '')),
    run: (context, finding) =>
      context.controls.open(
        <PromptDialog
          title={`Change the severity of ${finding.id}`}
          about={[findingTitle(finding)]}
          choices={SEVERITIES.filter((severity) => severity !== finding.severity)}
          chosen={otherSeverity(finding)}
          asks="reason"
          verb="change"
          onSubmit={(reason, severity) =>
            sendWithAdr(
              context,
              severityIntent(finding, severity, reason),
              `${finding.id} is now ${severity}. u undoes it.`,
            )
          }
        />,
      ),
  }),
  {
    keys: ['u'],
    help: 'Undo the latest triage or override',
    group,
    hint: ['u', 'undo'],
    refusal: ({ session }) => session.refusal({ type: 'undo' }),
    run: (context) => context.send({ type: 'undo' }, `Undid ${describeAction(context.state.actions.at(-1))}.`),
  },
  findingKey({
    keys: ['e'],
    help: 'Open the cited line in $VISUAL or $EDITOR',
    hint: ['e', 'edit'],
    hinted: ({ view }) => view.detail,
    refusal: (_, { evidence }) => editorRefusal(evidence),
    run: ({ controls, state }, { evidence }) => openInEditor(controls, state.subject, evidence),
  }),
  {
    keys: ['/'],
    help: 'Filter the findings',
    group,
    refusal: ({ state }) => (state.findings.length === 0 ? 'There are no findings to filter.' : null),
    run: (context) => context.change({ type: 'filter' }),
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

function otherSeverity({ severity }: Finding): Finding['severity'] {
  return SEVERITIES[SEVERITIES.indexOf(severity) + 1] ?? 'medium';
}

function severityIntent(
  { id }: Finding,
  severity: Finding['severity'],
  reason: string,
): Extract<Intent, { type: 'severity' }> {
  return { type: 'severity', finding: id, severity, reason };
}

function describeAction(action: Action | undefined): string {
  return !action || action.type === 'override' ? 'the override' : `${UNDONE[action.type]} ${action.finding}`;
}
