import type { Binding } from '../../keys/binding.ts';
import type { RunKeyContext } from '../context.ts';
import { PostDialog } from '../post-dialog.tsx';

export const POST_KEYS: readonly Binding<RunKeyContext>[] = [
  {
    keys: ['P'],
    help: 'Preview and post to the pull request',
    group: 'Results',
    hint: ['P', 'post'],
    hinted: ({ state }) => state.subject.kind === 'change',
    refusal({ state }) {
      if (state.scripted) return "The demo's findings are about no pull request.";
      return state.status === 'running' ? 'The review can be posted once the seats have finished.' : null;
    },
    run: ({ controls, session }) => controls.open(<PostDialog session={session} />),
  },
];
