import { type ReactNode, useEffect, useState } from 'react';
import { CouncilError } from '../../src/common/errors.ts';
import { count } from '../../src/common/text.ts';
import type { Session } from '../../src/engine/driver.ts';
import { isAccepted } from '../../src/findings/finding.ts';
import type { PostPlan } from '../../src/hosts/post/plan.ts';
import { withSecretsOf } from '../../src/subject/secrets/scope.ts';
import { type Controls, useControls } from '../app/controls.ts';
import { closeKey, DIALOG } from '../dialogs/dialog.tsx';
import { NumberDialog } from '../dialogs/number-dialog.tsx';
import { ReaderDialog } from '../dialogs/reader-dialog.tsx';
import type { Binding } from '../keys/binding.ts';
import { rule } from '../text/layout.ts';
import { memo } from '../text/memo.ts';
import { type Row, span } from '../text/row.ts';
import { wrap } from '../text/wrap.ts';

interface PostChoice {
  session: Session;
  /** Only the accepted findings. */
  accepted?: boolean;
  /** Without one, the pull request that holds the reviewed commit. */
  pr?: number;
}

/** Without a plan, the lines say why there is none. */
interface Preview {
  plan: PostPlan | null;
  lines: string[];
}

const READING: Preview = { plan: null, lines: ['Reading the pull request…'] };

/** Shows all that a post would say, and sends exactly that. */
export function PostDialog(choice: PostChoice): ReactNode {
  const { session, accepted = false, pr } = choice;
  const controls = useControls();
  const [preview, setPreview] = useState(READING);
  useEffect(() => {
    let isShown = true;
    controls.attempt(async () => {
      const made = await previewOf({ session, accepted, pr });
      if (isShown) setPreview(made);
    });
    return () => {
      isShown = false;
    };
  }, [controls, session, accepted, pr]);

  const { plan } = preview;
  const reopen = (change: Partial<PostChoice>): void => {
    setPreview(READING);
    controls.open(<PostDialog {...choice} {...change} />);
  };
  const keys: Binding<void>[] = [
    {
      keys: ['enter'],
      help: 'post',
      group: DIALOG,
      hint: ['⏎', 'post'],
      refusal: () => (plan ? null : 'There is nothing to post yet.'),
      run: () => send(plan as PostPlan, controls),
    },
    {
      keys: ['tab'],
      help: 'choose the findings',
      group: DIALOG,
      hint: ['tab', accepted ? 'all findings' : 'accepted only'],
      refusal: () => (accepted || session.run.state.findings.some(isAccepted) ? null : 'No finding is accepted.'),
      run: () => reopen({ accepted: !accepted }),
    },
    {
      keys: ['#'],
      help: 'name the pull request',
      group: DIALOG,
      hint: ['#', 'number'],
      run: () => controls.open(<NumberDialog title="Post to" onSubmit={(number) => reopen({ pr: number })} />),
    },
    closeKey(controls, 'cancel', 'q'),
  ];
  return (
    <ReaderDialog
      title={[span(accepted ? 'Post the accepted findings?' : 'Post the whole review?', 'bold')]}
      widest={110}
      rowsOf={(width) => previewRows(preview, width)}
      keys={keys}
    />
  );
}

async function previewOf({ session: { run, context }, accepted, pr }: PostChoice): Promise<Preview> {
  const [{ planPost }, { previewPost }] = await Promise.all([
    import('../../src/hosts/post/plan.ts'),
    import('../../src/hosts/post/words.ts'),
  ]);
  try {
    const options = { folders: context.folders, accepted, pr };
    const plan = await withSecretsOf(run.state.subject, () => planPost(run.state, options));
    return { plan, lines: previewPost(plan, { inFull: true }) };
  } catch (error) {
    if (!(error instanceof CouncilError)) throw error;
    const flags = error.remedy.includes(' --') ? ['Flags go to `council post`. Here, # gives the number.'] : [];
    return { plan: null, lines: [error.message, '', error.remedy, ...flags] };
  }
}

async function send(plan: PostPlan, controls: Controls): Promise<void> {
  controls.open(null);
  controls.say('Posting…');
  const { sendPost } = await import('../../src/hosts/post/send.ts');
  const { summary, posted, url } = await sendPost(plan, (seconds) =>
    controls.say(`Posting again in ${seconds}s…`, 'warn'),
  );
  controls.say(`Summary ${summary}, ${count(posted.length, 'new comment')}: ${url}`);
}

const previewRows = memo(({ lines }: Preview, width: number): Row[] =>
  lines.flatMap((line) =>
    line.startsWith('── ') ? [rule([span(line.slice(3), 'bold')], width)] : line ? wrap([span(line)], width) : [[]],
  ),
);
