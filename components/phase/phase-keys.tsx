import { resumeRefusal } from '../../src/workflows/phase/resume.ts';
import type { PhaseSession } from '../../src/workflows/phase/session.ts';
import type { Controls } from '../app/controls.ts';
import { ConfirmDialog } from '../dialogs/confirm-dialog.tsx';
import { PromptDialog } from '../dialogs/prompt-dialog.tsx';
import type { Binding } from '../keys/binding.ts';
import { span } from '../text/row.ts';

export interface PhaseContext {
  controls: Controls;
  session: PhaseSession;
}

const group = 'The gate';
const AT_WORK = 'The seats are at work.';
const RESUMPTIONS = { 'one more round': 'retry', 'accept as it is': 'accept', 'load amended plan': 'amend' } as const;

export const PHASE_KEYS: readonly Binding<PhaseContext>[] = [
  {
    keys: ['r'],
    help: 'Settle the HOLD, with a reason',
    group,
    hint: ['r', 'resume'],
    urgent: true,
    refusal: ({ session }) => (session.activity ? AT_WORK : resumeRefusal(session.state, { choice: 'retry' })),
    run: settleHold,
  },
  {
    keys: ['c'],
    help: 'Carry on after a stop or an outage',
    group,
    hint: ['c', 'carry on'],
    urgent: true,
    hinted: ({ session }) => session.state.hold === null,
    refusal: ({ session: { activity, state } }) =>
      activity ? AT_WORK : state.current === null || state.closed ? 'Nothing is left to build.' : null,
    run: ({ session }) => void session.proceed(),
  },
  {
    keys: ['x'],
    help: 'Stop the seats; their work is kept',
    group,
    hint: ['x', 'stop'],
    refusal: ({ session }) => (session.activity ? null : 'No seat is at work.'),
    run: ({ session }) => session.stop(),
  },
  deliverKey('a', 'apply', 'Apply the passed work to your files, uncommitted, and close the run'),
  deliverKey('m', 'merge', 'Merge the passed work into your branch, and close the run'),
];

function settleHold({ controls, session }: PhaseContext): void {
  const labels = Object.keys(RESUMPTIONS) as (keyof typeof RESUMPTIONS)[];
  const dialog = (
    <PromptDialog
      title={`Resume ${session.state.current}`}
      about={[
        [span(session.state.hold?.rationale ?? '')],
        [span('Your choice and reason go into the audit chain.', 'muted')],
      ]}
      choices={labels.filter((label) => resumeRefusal(session.state, { choice: RESUMPTIONS[label] }) === null)}
      asks="reason"
      verb="resume"
      onSubmit={(reason, label) => session.resume(RESUMPTIONS[label], reason)}
    />
  );
  controls.open(dialog);
}

function deliverKey(key: string, verb: 'apply' | 'merge', help: string): Binding<PhaseContext> {
  return {
    keys: [key],
    help,
    group,
    hint: [key, verb],
    urgent: true,
    hinted: ({ session }) => session.state.current === null,
    refusal: ({ session }) =>
      session.activity ? AT_WORK : session.patch === null ? 'No work that passed is waiting.' : null,
    run({ controls, session }) {
      const text = `${help}.${session.state.current === null ? '' : ' Some phases are not done.'}`;
      controls.open(
        <ConfirmDialog title="Take the work?" text={text} verb={verb} onConfirm={() => session.deliver(verb)} />,
      );
    },
  };
}
