import type { ReactElement } from 'react';
import { count, plain } from '../../../src/common/text.ts';
import type { Session } from '../../../src/engine/driver.ts';
import { toBuild } from '../../../src/findings/finding.ts';
import type { Patch } from '../../../src/workflows/fix/patch.ts';
import type { Controls } from '../../app/controls.ts';
import { ConfirmDialog } from '../../dialogs/confirm-dialog.tsx';
import { closeKey, DIALOG } from '../../dialogs/dialog.tsx';
import { ReaderDialog } from '../../dialogs/reader-dialog.tsx';
import type { Binding } from '../../keys/binding.ts';
import { memo } from '../../text/memo.ts';
import { type Row, span } from '../../text/row.ts';
import { wrap } from '../../text/wrap.ts';
import type { Navigation, RunKeyContext } from '../context.ts';

/** The patch that each review of a builder's work is about, until the user applies or discards it. */
const waiting = new WeakMap<Session, Patch>();

export const FIX_KEYS: readonly Binding<RunKeyContext>[] = [
  {
    keys: ['f'],
    help: 'Have a builder fix the accepted findings, or else all that count; then show its patch',
    group: 'Results',
    hint: ['f', 'fix'],
    urgent: true,
    hinted: ({ session, state }) => waiting.has(session) || state.findings.some(({ triage }) => triage.accepted),
    applies: ({ navigation }) => navigation !== null,
    refusal({ session, state }) {
      if (state.status === 'running') return 'Wait until the seats have finished.';
      if (waiting.has(session)) return null;
      return toBuild(state.findings).length > 0 ? null : 'There is no finding for a builder to fix.';
    },
    run(context) {
      const { controls, session, state } = context;
      const patch = waiting.get(session);
      if (patch) return controls.open(patchDialog(controls, session, patch));
      const ids = toBuild(state.findings);
      const text = `A builder fixes ${ids.join(', ')} in a worktree of its own, and the council reviews the result. You see the patch before it touches your files.`;
      controls.open(
        <ConfirmDialog
          title={`Fix ${count(ids.length, 'finding')}?`}
          text={text}
          verb="fix"
          onConfirm={() => fix(context, context.navigation as Navigation)}
        />,
      );
    },
  },
];

async function fix({ controls, session }: RunKeyContext, navigation: Navigation): Promise<void> {
  const started = navigation.councils.fix({ source: session.run, builder: null });
  await navigation.showRun(started);
  const building = await started;
  const showReview = (): void => {
    const { review } = building;
    if (!review || waiting.has(review.session)) return;
    waiting.set(review.session, review.patch);
    controls.attempt(() => navigation.showRun(Promise.resolve(review.session)));
  };
  try {
    await building.settled().finally(building.subscribe(showReview));
  } catch (error) {
    if (!building.review) await navigation.showRun(Promise.resolve(session));
    throw error;
  }
  // Opening the patch by itself could turn a key meant for something else into "apply".
  if (building.review?.session.run.state.status === 'finished')
    controls.say('The fix has been reviewed. f shows its patch.');
}

function patchDialog(controls: Controls, session: Session, patch: Patch): ReactElement {
  const settle = (key: string, verb: string, work: () => Promise<string>): Binding<void> => ({
    keys: [key],
    help: verb,
    group: DIALOG,
    hint: [key, verb],
    async run() {
      controls.open(null);
      const done = await work();
      waiting.delete(session);
      controls.say(done);
    },
  });
  return (
    <ReaderDialog
      title={[span("The builder's patch", 'bold')]}
      widest={132}
      rowsOf={(width) => patchRows(patch, width)}
      keys={[
        settle(
          'a',
          'apply to your files',
          async () => `Changed ${count((await patch.apply()).length, 'file')}, uncommitted.`,
        ),
        settle('D', 'discard', () => patch.discard().then(() => 'Discarded the patch.')),
        closeKey(controls, 'keep for later', 'q'),
      ]}
    />
  );
}

const patchRows = memo(({ text }: Patch, width: number): Row[] =>
  plain(text)
    .trimEnd()
    .split('\n')
    .flatMap((line) => (line.startsWith('index ') ? [] : lineRows(line, width))),
);

function lineRows(line: string, width: number): Row[] {
  const tone = ({ '+': 'good', '-': 'bad', '@': 'accent', d: 'bold' } as const)[line.charAt(0)];
  return wrap([tone ? span(line, tone) : span(line)], width);
}
