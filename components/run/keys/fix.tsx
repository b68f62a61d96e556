import { count } from '../../../src/common/text.ts';
import { toBuild } from '../../../src/findings/finding.ts';
import { ConfirmDialog } from '../../dialogs/confirm-dialog.tsx';
import type { Binding } from '../../keys/binding.ts';
import type { Navigation, RunKeyContext } from '../context.ts';

export const FIX_KEYS: readonly Binding<RunKeyContext>[] = [
  {
    keys: ['f'],
    help: 'Have a builder fix findings, or show its patch',
    group: 'Results',
    hint: ['f', 'fix'],
    wordNow: ({ fix }) => (fix.isBegun ? 'patch' : null),
    urgent: true,
    hinted: ({ fix, state }) => fix.isBegun || state.findings.some(({ triage }) => triage.accepted),
    applies: ({ navigation, fix }) => navigation !== null || fix.isBegun,
    refusal({ state, fix }) {
      if (state.kind === 'fix') return fix.work.files.length > 0 ? null : 'The builder has changed no file yet.';
      return state.status === 'running' ? 'Wait until the seats have finished.' : null;
    },
    async run(context) {
      if (!context.fix.isBegun || !(await context.fix.show())) offerFix(context);
    },
  },
];

function offerFix(context: RunKeyContext): void {
  const { controls, state, navigation } = context;
  const ids = toBuild(state.findings);
  if (!navigation) return controls.say('No reviewed patch is waiting. `council fix` goes on with the fix.', 'warn');
  if (ids.length === 0) return controls.say('There is no finding for a builder to fix.', 'warn');
  const text = `A builder fixes ${ids.join(', ')} in a worktree of its own, and the council reviews the result. You see the patch before it touches your files.`;
  controls.open(
    <ConfirmDialog
      title={`Fix ${count(ids.length, 'finding')}?`}
      text={text}
      verb="fix"
      onConfirm={() => fix(context, navigation)}
    />,
  );
}

async function fix({ controls, session }: RunKeyContext, navigation: Navigation): Promise<void> {
  const started = navigation.councils.fix({ source: session.run, builder: null });
  await navigation.showRun(started);
  const building = await started;
  let isShown = false;
  const showReview = (): void => {
    const { review } = building;
    if (!review || isShown) return;
    isShown = true;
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
