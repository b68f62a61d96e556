import { outcomeOf } from '../../../src/engine/queries.ts';
import { ConfirmDialog } from '../../dialogs/confirm-dialog.tsx';
import { PresetDialog } from '../../dialogs/preset-dialog.tsx';
import { PromptDialog } from '../../dialogs/prompt-dialog.tsx';
import type { Binding } from '../../keys/binding.ts';
import { span } from '../../text/row.ts';
import type { Navigation, RunKeyContext } from '../context.ts';
import { findingTitle, onFindings } from './findings.tsx';
import { sendWithAdr } from './rail.tsx';

const group = 'The council';
const WHOLE = 'about the whole';

export const COUNCIL_KEYS: readonly Binding<RunKeyContext>[] = [
  seatKey('stop', 'x', 'Go on without the focused seat', 'Stopped'),
  seatKey('retry', 'R', 'Ask the focused seat again', 'Asking again:'),
  {
    keys: ['r'],
    help: 'Ask a question, in another round',
    group,
    hint: ['r', 'round'],
    refusal: ({ session }) => session.refusal({ type: 'round', question: '', finding: null }),
    run: askRound,
  },
  {
    keys: ['p'],
    help: 'Switch preset',
    group,
    hint: ['p', 'preset'],
    applies: ({ navigation, state }) => navigation !== null && state.kind === 'council',
    run: (context) => switchPreset(context, context.navigation as Navigation),
  },
  {
    keys: ['o'],
    help: 'Override the outcome',
    group,
    hint: ['o', 'override'],
    refusal: (context) => context.session.refusal({ type: 'override', outcome: otherOutcome(context), reason: '' }),
    run: askOverride,
  },
  {
    keys: ['n'],
    help: 'Go to the start screen',
    group,
    hint: ['n', 'new'],
    hinted: ({ state }) => state.status !== 'running',
    applies: ({ navigation }) => navigation !== null,
    run: (context) =>
      interrupting(context, 'Start a new council?', 'stop and leave', async () => {
        context.navigation?.showStart();
        await context.session.close();
      }),
  },
];

/** Goes ahead at once, or after a confirmation if seats are at work. */
export function interrupting(
  { controls, state }: RunKeyContext,
  title: string,
  verb: string,
  goAhead: () => void | Promise<void>,
): void | Promise<void> {
  if (state.status !== 'running') return goAhead();
  const text = 'The seats are still at work, and this stops them. The answers that they have finished are kept.';
  controls.open(<ConfirmDialog title={title} text={text} verb={verb} onConfirm={goAhead} />);
}

function seatKey(type: 'stop' | 'retry', key: string, help: string, done: string): Binding<RunKeyContext> {
  const seatOf = (context: RunKeyContext): { id: string; label: string } | undefined => {
    const pane = context.panes.focused;
    return context.state.participants.find(({ id }) => id === pane);
  };
  return {
    keys: [key],
    help,
    group,
    hint: [key, `${type} seat`],
    urgent: true,
    refusal(context) {
      const seat = seatOf(context);
      return seat ? context.session.refusal({ type, participant: seat.id }) : "Go to a seat's pane first.";
    },
    run(context) {
      const { id = '', label } = seatOf(context) ?? {};
      return context.send({ type, participant: id }, `${done} ${label}.`);
    },
  };
}

function askRound(context: RunKeyContext): void {
  const finding = context.selected();
  const about = `about ${finding?.id}`;
  const cost = [span('The members answer, and the chairman rules again.', 'muted')];
  context.controls.open(
    <PromptDialog
      title="Another round"
      about={finding ? [[span(`${finding.id} `, 'bold'), ...findingTitle(finding)], cost] : [cost]}
      choices={finding ? [about, WHOLE] : []}
      chosen={finding && onFindings(context) ? about : WHOLE}
      asks="question"
      verb="ask"
      onSubmit={async (question, scope) => {
        await context.send(
          { type: 'round', question, finding: scope === WHOLE ? null : (finding?.id ?? null) },
          'Asked the council.',
        );
        if (context.view.detail && scope === WHOLE) context.change({ type: 'back' });
      }}
    />,
  );
}

function askOverride(context: RunKeyContext): void {
  const computed = context.state.decision?.outcome ?? 'inconclusive';
  context.controls.open(
    <PromptDialog
      title="Override the outcome"
      about={[
        [
          span('The computed outcome is '),
          span(computed.toUpperCase(), 'bold'),
          span('. It stays visible beside yours.'),
        ],
        [span('Your reason goes into the audit chain.', 'muted')],
      ]}
      choices={['pass', 'fail'] as const}
      chosen={otherOutcome(context)}
      asks="reason"
      verb="override"
      onSubmit={(reason, outcome) =>
        sendWithAdr(context, { type: 'override', outcome, reason }, `Overridden to ${outcome}. u undoes it.`)
      }
    />,
  );
}

function otherOutcome({ state }: RunKeyContext): 'pass' | 'fail' {
  return outcomeOf(state) === 'pass' ? 'fail' : 'pass';
}

async function switchPreset(context: RunKeyContext, navigation: Navigation): Promise<void> {
  const { controls, session, state } = context;
  const current = state.rules.preset?.name ?? null;
  const pick = (name: string): void | Promise<void> => {
    if (name === current && state.status === 'running') return controls.say(`This council is already ${name}.`);
    return interrupting(context, `Switch to ${name}?`, 'switch', async () => {
      await navigation.showRun(navigation.councils.switchPreset(session, name));
    });
  };
  controls.open(<PresetDialog presets={await navigation.councils.presets()} current={current} onPick={pick} />);
}
