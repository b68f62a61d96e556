import { count } from '../../src/common/text.ts';
import type { SubjectFile } from '../../src/subject/subject.ts';
import { PART_UNREVIEWED, type Patch } from '../../src/workflows/fix/patch.ts';
import type { Controls } from '../app/controls.ts';
import { ConfirmDialog } from '../dialogs/confirm-dialog.tsx';
import type { Binding } from '../keys/binding.ts';

interface PatchContext {
  controls: Controls;
  patch: Patch;
  /** The file under the cursor. */
  file: SubjectFile;
  /** The files that are not taken yet. */
  left: ReadonlySet<SubjectFile>;
  chosen: readonly SubjectFile[];
  choose: (files: readonly SubjectFile[]) => void;
  onSettled: () => Promise<void>;
}

const group = "In a builder's patch";

export const PATCH_KEYS: readonly Binding<PatchContext>[] = [
  {
    keys: ['a'],
    help: 'Apply the selected files, or all',
    group,
    hint: ['a', 'apply'],
    urgent: true,
    run(context) {
      const { controls, chosen, left } = context;
      const isPart = chosen.length > 0 && chosen.length < left.size;
      const paths = chosen.flatMap(({ path, oldPath }) => (oldPath ? [path, oldPath] : path));
      // Elsewhere this key only accepts a finding, so a habit must not change files.
      controls.open(
        <ConfirmDialog
          title={`Apply ${isPart ? `${chosen.length} of ` : ''}${count(left.size, 'file')}?`}
          text={isPart ? `${PART_UNREVIEWED} The rest keeps waiting.` : 'The changes go into your files, uncommitted.'}
          verb="apply"
          onConfirm={() => apply(context, isPart ? paths : undefined)}
        />,
      );
    },
  },
  {
    keys: [' '],
    shown: 'Space',
    help: 'Select or unselect the file',
    group,
    hint: ['space', 'choose file'],
    urgent: true,
    hinted: ({ left }) => left.size > 1,
    refusal: ({ file, left }) => (left.has(file) ? null : 'You have taken this file already.'),
    run: ({ file, chosen, choose }) =>
      choose(chosen.includes(file) ? chosen.filter((one) => one !== file) : [...chosen, file]),
  },
  {
    keys: ['D'],
    help: 'Discard the rest of the patch',
    group,
    hint: ['D', 'discard'],
    urgent: true,
    run({ controls, patch, left, onSettled }) {
      const discard = async (): Promise<void> => {
        await patch.discard();
        await onSettled();
        controls.say('Discarded the patch.');
      };
      const text = `The builder's work on ${count(left.size, 'file')} is thrown away. Your files stay as they are.`;
      controls.open(<ConfirmDialog title="Discard the patch?" text={text} verb="discard" onConfirm={discard} />);
    },
  },
];

async function apply({ controls, patch, choose, onSettled }: PatchContext, paths?: string[]): Promise<void> {
  const { changed, waiting } = await patch.apply(paths);
  choose([]);
  await onSettled();
  controls.say(
    `Changed ${count(changed.length, 'file')}, uncommitted.${waiting.length > 0 ? ' The rest keeps waiting.' : ''}`,
  );
}
