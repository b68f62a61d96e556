import type { ReactNode } from 'react';
import type { CouncilError } from '../../src/common/errors.ts';
import { useControls } from '../app/controls.ts';
import { paragraphs } from '../text/layout.ts';
import type { Tone } from '../text/paint.ts';
import type { Row } from '../text/row.ts';
import { span } from '../text/row.ts';
import { wrap } from '../text/wrap.ts';
import { closeKey } from './dialog.tsx';
import { ReaderDialog } from './reader-dialog.tsx';

export function ErrorDialog({ error: { message, remedy } }: { error: CouncilError }): ReactNode {
  const controls = useControls();
  return (
    <ReaderDialog
      title={[span('✗ That did not work', 'bad', 'bold')]}
      widest={76}
      rowsOf={(width) => paragraphs([rowsOf(message, width, 'bold'), rowsOf(remedy, width)])}
      keys={[closeKey(controls, 'close', 'enter', 'q')]}
    />
  );
}

function rowsOf(text: string, width: number, ...tones: Tone[]): Row[] {
  return text.split('\n').flatMap((line) => wrap([span(line, ...tones)], width));
}
