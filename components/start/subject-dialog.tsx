import type { ReactNode } from 'react';
import type { RecentCommit } from '../../src/git/recent-commits.ts';
import type { Selection } from '../../src/subject/subject.ts';
import { useControls } from '../app/controls.ts';
import { NumberDialog } from '../dialogs/number-dialog.tsx';
import { PickerDialog } from '../dialogs/picker-dialog.tsx';
import { PromptDialog } from '../dialogs/prompt-dialog.tsx';
import { paragraphs } from '../text/layout.ts';
import { clip, type Row, span } from '../text/row.ts';
import { wrap } from '../text/wrap.ts';

interface SubjectDialogProps {
  commits: RecentCommit[];
  /** Null leaves the subject to the request. */
  onPick: (selection: Selection | null) => void;
}

interface Option {
  row: Row;
  about: string[];
  pick: () => void;
}

const LIST_WIDTH = 40;

/** What the council can look at: the work in this checkout, a range, a pull request or a recent commit. */
export function SubjectDialog({ commits, onPick }: SubjectDialogProps): ReactNode {
  const controls = useControls();
  const option = (name: string, about: string, pick: () => void): Option => ({
    row: [span(name)],
    about: [about],
    pick,
  });
  const askRange = (): void =>
    controls.open(
      <PromptDialog
        title="A range of commits"
        about={[[span('Such as main..HEAD, v1.2..v1.3 or HEAD~3..', 'muted')]]}
        asks="range"
        verb="choose"
        onSubmit={(ref) => onPick({ kind: 'commit', ref })}
      />,
    );
  const askNumber = (): void =>
    controls.open(<NumberDialog title="A pull request" onSubmit={(number) => onPick({ kind: 'pr', number })} />);
  const options = [
    option('The branch', 'Its commits since its base, and what is not committed yet.', () =>
      onPick({ kind: 'branch' }),
    ),
    option('Uncommitted changes', 'All since the last commit, with new files.', () => onPick({ kind: 'uncommitted' })),
    option('Staged changes', 'What the next commit would hold.', () => onPick({ kind: 'staged' })),
    option('A range…', 'The commits between two that you name.', askRange),
    option('A pull request…', 'It is fetched with gh. Your checkout stays as it is.', askNumber),
    option('What the request names', "Its words choose, or else the preset's usual subject.", () => onPick(null)),
    ...commits.map(({ id, short, title, author, age }) => ({
      row: [span(`${short} `, 'warn'), span(title)],
      about: [title, `${author}, ${age}`],
      pick: () => onPick({ kind: 'commit', ref: id }),
    })),
  ];
  return (
    <PickerDialog
      title="Subject"
      items={options}
      listWidth={LIST_WIDTH}
      rowOf={({ row }) => clip(row, LIST_WIDTH - 2)}
      previewOf={({ about }, width) => paragraphs(about.map((text) => wrap([span(text)], width)))}
      onPick={({ pick }) => pick()}
    />
  );
}
