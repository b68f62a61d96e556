import { hasEnded } from '../../src/workflows/pair/agenda.ts';
import { collapsePair } from '../../src/workflows/pair/collapse.ts';
import { type CloseSeatRequest, closeSeat, whyNotClose } from '../../src/workflows/pair/done.ts';
import { SEATS, type SeatName } from '../../src/workflows/pair/events.ts';
import { whisper, whyUnreachable } from '../../src/workflows/pair/messages.ts';
import type { PairResult } from '../../src/workflows/pair/result.ts';
import type { PairSession } from '../../src/workflows/pair/session.ts';
import { closedSeatLine } from '../../src/workflows/pair/text.ts';
import type { Controls } from '../app/controls.ts';
import { ConfirmDialog } from '../dialogs/confirm-dialog.tsx';
import { PromptDialog } from '../dialogs/prompt-dialog.tsx';
import type { Binding } from '../keys/binding.ts';
import type { Panes } from '../panes/use-panes.ts';
import { span } from '../text/row.ts';

export interface PairContext {
  controls: Controls;
  session: PairSession;
  result: PairResult;
  panes: Panes;
}

const group = 'The pair';

export const PAIR_KEYS: readonly Binding<PairContext>[] = [
  {
    keys: ['m'],
    help: 'Merge the work and the review file, and remove the worktrees',
    group,
    hint: ['m', 'merge'],
    urgent: true,
    refusal: closeRefusal,
    run: askToMerge,
  },
  {
    keys: ['b'],
    help: 'Keep the branches unmerged, and remove the worktrees',
    group,
    hint: ['b', 'keep branches'],
    refusal: closeRefusal,
    run(context) {
      const text = 'Nothing is merged. The worktrees are removed, and the commits stay on their branches.';
      const question = { title: 'Set the work aside?', text, verb: 'keep branches' };
      context.controls.open(
        <ConfirmDialog {...question} onConfirm={() => closeSeats(context, { keepBranch: true })} />,
      );
    },
  },
  {
    keys: ['c'],
    help: 'Carry on: ask a seat that failed again',
    group,
    hint: ['c', 'carry on'],
    urgent: true,
    refusal: ({ result }) => (result.status === 'paused' ? null : `The pair is ${result.status}.`),
    run({ session }) {
      session.proceed();
      return session.settled();
    },
  },
  {
    keys: ['w'],
    help: 'Whisper: give one seat an order',
    group,
    hint: ['w', 'whisper'],
    refusal: (context) => (listeners(context).length > 0 ? null : whyUnreachable(context.session.state, 'impl')),
    run: askForOrder,
  },
  {
    keys: ['x'],
    help: 'Collapse: end both seats, and merge nothing',
    group,
    hint: ['x', 'collapse'],
    refusal: ({ session }) =>
      SEATS.every((seat) => hasEnded(session.state.seats[seat])) ? 'Both seats have ended.' : null,
    run: ({ controls, session }) =>
      controls.open(
        <PromptDialog
          title="Collapse the pair"
          about={[[span('Both seats end now. Nothing is merged, and their branches and worktrees stay.')]]}
          asks="reason"
          verb="collapse"
          onSubmit={async (reason) => {
            await collapsePair(session.context, session.state.id, { withSeats: true, reason });
            session.refresh();
          }}
        />,
      ),
  },
];

function listeners({ session }: PairContext): SeatName[] {
  return SEATS.filter((seat) => whyUnreachable(session.state, seat) === null);
}

function askForOrder(context: PairContext): void {
  const { controls, session } = context;
  const choices = listeners(context);
  const dialog = (
    <PromptDialog
      title={choices.length > 1 ? 'Whisper' : `Whisper to ${choices[0]}`}
      about={[[span('The seat reads it in its next turn, and cannot reject it.', 'muted')]]}
      choices={choices}
      chosen={choices.find((seat) => seat === context.panes.focused)}
      asks="whisper"
      verb="send"
      onSubmit={async (text, seat) => {
        const { message } = await whisper(session.context, session.state.id, seat, text);
        session.refresh();
        controls.say(`${message.id} goes to ${seat} with its next turn.`);
      }}
    />
  );
  controls.open(dialog);
}

function closeRefusal({ session: { state } }: PairContext): string | null {
  const held = SEATS.filter((seat) => !state.seats[seat].closedAt);
  if (held.length === 0) return 'Both seats are closed already.';
  return held.map((seat) => whyNotClose(state, seat)).find(Boolean) ?? null;
}

function askToMerge(context: PairContext): void {
  const { controls, result, session } = context;
  if (result.outcome === 'pass' || session.state.seats.impl.closedAt) {
    const text = 'The work and its review file are merged into your current branch, and the worktrees are removed.';
    return controls.open(
      <ConfirmDialog title="Merge?" text={text} verb="merge" onConfirm={() => closeSeats(context, {})} />,
    );
  }
  const dialog = (
    <PromptDialog
      title="Merge work that has not passed?"
      about={[[span(result.reasons.join(' '), 'warn')], [span('Your reason goes into the audit chain.', 'muted')]]}
      asks="reason"
      verb="merge anyway"
      onSubmit={(override) => closeSeats(context, { override })}
    />
  );
  controls.open(dialog);
}

async function closeSeats({ controls, session }: PairContext, request: CloseSeatRequest): Promise<void> {
  try {
    const work = await closeSeat(session.context, session.state.id, 'impl', request);
    await closeSeat(session.context, session.state.id, 'review', request);
    controls.say(closedSeatLine(work));
  } finally {
    session.refresh();
  }
}
