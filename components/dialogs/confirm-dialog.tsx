import type { ReactNode } from 'react';
import { useControls } from '../app/controls.ts';
import { span } from '../text/row.ts';
import { wrap } from '../text/wrap.ts';
import { closeKey, DIALOG } from './dialog.tsx';
import { ReaderDialog } from './reader-dialog.tsx';

interface ConfirmProps {
  title: string;
  text: string;
  verb: string;
  onConfirm: () => void | Promise<void>;
}

export function ConfirmDialog({ title, text, verb, onConfirm }: ConfirmProps): ReactNode {
  const controls = useControls();
  const run = (): void | Promise<void> => {
    controls.open(null);
    return onConfirm();
  };
  return (
    <ReaderDialog
      title={[span(title, 'bold')]}
      widest={62}
      rowsOf={(width) => wrap([span(text)], width)}
      keys={[
        { keys: ['enter', 'y'], help: verb, group: DIALOG, hint: ['⏎', verb], run },
        closeKey(controls, 'cancel', 'n'),
      ]}
    />
  );
}
