import type { ReactNode } from 'react';
import { ChangeView, type ChangeViewProps } from '../change/change-view.tsx';
import type { LiveWork } from './use-work.ts';

export type ShownWork = Omit<LiveWork, 'recent'>;

interface WorkViewProps extends Omit<ChangeViewProps, 'files' | 'explanation' | 'readFile'> {
  work: ShownWork;
}

/** A builder's work in the change view, under what the builder says of it. */
export function WorkView({ work, ...props }: WorkViewProps): ReactNode {
  return (
    <ChangeView
      {...props}
      files={work.files}
      explanation={{ title: 'The builder says', text: work.explanation }}
      // Lines that were read around a hunk would soon be out of date.
      readFile={work.isGrowing ? undefined : work.readFile}
    />
  );
}
