import { SEVERITIES, type Severity } from '../../../src/common/severity.ts';
import type { Action } from '../../../src/engine/events.ts';
import type { FindingIntent } from '../../../src/engine/intents.ts';
import { latestActions } from '../../../src/engine/queries.ts';
import { reasonsToOffer } from '../../../src/engine/triage/reasons.ts';
import { wordOn } from '../../../src/engine/triage/reopen.ts';
import { type Finding, stands } from '../../../src/findings/finding.ts';
import { PromptDialog } from '../../dialogs/prompt-dialog.tsx';
import type { Binding } from '../../keys/binding.ts';
import { type Row, span } from '../../text/row.ts';
import type { RunKeyContext } from '../context.ts';
import { chosenFor, decide, namesOf, refusalFor } from '../decide.ts';
import { listedFindings } from '../view.ts';
import { findingKey, findingTitle } from './findings.tsx';
import { withAdr } from './rail.tsx';

const DOING: Record<Exclude<Action['type'], 'override'>, string> = {
  accept: 'accepting',
  apply: 'the fix of',
  dismiss: 'dismissing',
  severity: 'the severity of',
  reopen: 'taking back your word on',
  raise: 'raising',
};

const accept = ({ id }: Finding, note?: string): FindingIntent => ({ type: 'accept', finding: id, note });
const dismiss = ({ id }: Finding, reason = '') => ({ type: 'dismiss', finding: id, reason }) as const;
const rate = ({ id }: Finding, severity: Severity, reason = '') =>
  ({ type: 'severity', finding: id, severity, reason }) as const;
const reopen = ({ id }: Finding): FindingIntent => ({ type: 'reopen', finding: id });

export const TRIAGE_KEYS: readonly Binding<RunKeyContext>[] = [
  decisionKey({
    keys: ['a'],
    help: 'Accept it, even if refuted',
    hint: ['a', 'accept'],
    intentOf: accept,
    run: (context, chosen) => acceptAll(context, chosen),
  }),
  decisionKey({
    keys: ['d'],
    help: 'Dismiss it, with a reason',
    hint: ['d', 'dismiss'],
    intentOf: dismiss,
    run(context, chosen) {
      context.controls.open(
        <PromptDialog
          title={`Dismiss ${namesOf(chosen)}`}
          about={[
            ...titlesOf(chosen),
            [span('It stops counting, here and in later reviews of the same code.', 'muted')],
          ]}
          asks="reason"
          offers={reasonsToOffer(context.session.context.folders)}
          verb="dismiss"
          onSubmit={(reason) => {
            const intents = chosen.map((finding) => dismiss(finding, reason));
            const done = `Dismissed ${namesOf(chosen)}: ${reason}. u undoes it.`;
            return decideWithAdr(context, intents, done);
          }}
        />,
      );
    },
  }),
  findingKey({
    keys: [' '],
    shown: 'Space',
    help: 'Select several, for a, N, d, s or U',
    hint: ['space', 'select'],
    run(context, { id }) {
      const { marked: before } = context.view;
      const marked = before.includes(id) ? before.filter((one) => one !== id) : [...before, id];
      const { findings } = listedFindings(context.state, context.view);
      const next = findings[findings.findIndex((finding) => finding.id === id) + 1];
      context.change({ type: 'list', to: { marked } });
      context.change({ type: 'select', finding: next?.id ?? id });
      if (marked.length > 0)
        context.controls.say(`Selected ${namesOf(marked.map((id) => ({ id })))}. a accepts, d dismisses.`);
    },
  }),
  decisionKey({
    keys: ['N'],
    help: 'Accept with a note for the builder',
    intentOf: (finding) => accept(finding, ''),
    run: (context, chosen) =>
      context.controls.open(
        <PromptDialog
          title={`Accept ${namesOf(chosen)} with a note`}
          about={[...titlesOf(chosen), [span('The note goes into the brief, and to the builder.', 'muted')]]}
          asks="note"
          text={chosen[0].triage.note}
          verb="accept"
          onSubmit={(note) => acceptAll(context, chosen, note)}
        />,
      ),
  }),
  decisionKey({
    keys: ['s'],
    help: 'Change its severity',
    hint: ['s', 'severity'],
    intentOf: (finding) => rate(finding, otherSeverity(finding)),
    run: (context, chosen) =>
      context.controls.open(
        <PromptDialog
          title={`Change the severity of ${namesOf(chosen)}`}
          about={titlesOf(chosen)}
          choices={SEVERITIES.filter((severity) => chosen.some((finding) => finding.severity !== severity))}
          chosen={otherSeverity(chosen[0])}
          asks="reason"
          verb="change"
          onSubmit={(reason, severity) => {
            const intents = chosen.filter((one) => one.severity !== severity).map((one) => rate(one, severity, reason));
            const done = `${namesOf(chosen)} ${chosen.length > 1 ? 'are' : 'is'} now ${severity}. u undoes it.`;
            return decideWithAdr(context, intents, done);
          }}
        />,
      ),
  }),
  {
    keys: ['u'],
    help: 'Undo the latest triage or override',
    group: 'Findings',
    hint: ['u', 'undo'],
    refusal: ({ session }) => session.refusal({ type: 'undo' }),
    async run(context) {
      const actions = latestActions(context.state);
      const ids = actions.flatMap((action) => ('finding' in action ? { id: action.finding } : []));
      await context.send({ type: 'undo' }, `Undid ${describe(actions[0], namesOf(ids))}.`);
      const back = context.state.findings.find(({ id }) => id === ids[0]?.id);
      if (back) context.change({ type: 'select', finding: back.id });
    },
  },
  decisionKey({
    keys: ['U'],
    help: 'Take back your decision on it',
    hint: ['U', 'take back'],
    intentOf: reopen,
    run(context, chosen) {
      const [word, ...others] = new Set(chosen.map(wordOn));
      const what = word && others.length === 0 ? DOING[word] : 'your word on';
      return decide(context, chosen.map(reopen), `Took back ${what} ${namesOf(chosen)}.`);
    },
  }),
];

interface DecisionBinding extends Pick<Binding<RunKeyContext>, 'keys' | 'help' | 'hint'> {
  /** What the key would send, apart from anything that is yet to be typed. */
  intentOf: (finding: Finding) => FindingIntent;
  run(context: RunKeyContext, chosen: [Finding, ...Finding[]]): void | Promise<void>;
}

/** A key for the findings that Space has selected, or else for the one under the cursor. */
function decisionKey({ intentOf, ...binding }: DecisionBinding): Binding<RunKeyContext> {
  return findingKey({
    ...binding,
    refusal: (context, finding) => refusalFor(context, finding, intentOf),
    run(context, finding) {
      const [first, ...rest] = chosenFor(context, finding).filter((one) => !context.session.refusal(intentOf(one)));
      return first && binding.run(context, [first, ...rest]);
    },
  });
}

function decideWithAdr(
  context: RunKeyContext,
  intents: readonly Extract<FindingIntent, { reason: string }>[],
  done: string,
): void | Promise<void> {
  return withAdr(context, intents, (adr) =>
    decide(
      context,
      intents.map((one) => ({ ...one, adr })),
      done,
    ),
  );
}

function acceptAll(context: RunKeyContext, chosen: Finding[], note?: string): Promise<void> {
  const revived = chosen.filter((finding) => !stands(finding));
  const then = revived.length > 0 ? `${namesOf(revived)} will count, on your word.` : 'y copies the accepted findings.';
  return decide(
    context,
    chosen.map((finding) => accept(finding, note)),
    `Accepted ${namesOf(chosen)}. ${then}`,
  );
}

function titlesOf(chosen: Finding[]): Row[] {
  return chosen.length > 3 ? [] : chosen.map((finding) => [span(`${finding.id} `, 'bold'), ...findingTitle(finding)]);
}

function otherSeverity({ severity }: Finding): Severity {
  return SEVERITIES[SEVERITIES.indexOf(severity) + 1] ?? 'medium';
}

function describe(action: Action | undefined, names: string): string {
  return !action || action.type === 'override' ? 'the override' : `${DOING[action.type]} ${names}`;
}
