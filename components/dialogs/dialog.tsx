import { Box } from 'ink';
import type { ReactNode } from 'react';
import type { Controls } from '../app/controls.ts';
import { useLayer } from '../app/layer.ts';
import { Screen } from '../app/screen.tsx';
import { type Binding, bindKeys } from '../keys/binding.ts';
import type { InputTarget } from '../keys/dispatch.ts';
import { CHROME, Frame, type FrameProps } from '../panes/frame.tsx';
import { Lines } from '../text/lines.tsx';
import { gap, type Size } from '../text/row.ts';

interface DialogProps extends Size, Pick<FrameProps, 'title' | 'scroll' | 'children'>, Pick<InputTarget, 'onEdit'> {
  keys: readonly Binding<void>[];
}

export const DIALOG = 'Dialogs';

/** A box in the middle of the screen, which takes the keys. `width` and `height` are its inside. */
export function Dialog({ keys, onEdit, width, height, ...frame }: DialogProps): ReactNode {
  const { size } = useLayer();
  const outer = { width: width + CHROME.width, height: Math.min(size.height, height + CHROME.height) };
  const blank = Array.from({ length: outer.height }, () => [gap(outer.width + 2)]);
  return (
    <Screen keys={bindKeys(keys, undefined)} onEdit={onEdit}>
      <Box
        marginLeft={Math.floor((size.width - outer.width) / 2) - 1}
        marginTop={Math.floor((size.height - outer.height) / 2)}
      >
        {/* A Box is transparent. */}
        <Lines rows={blank} width={outer.width + 2} />
        <Box position="absolute" left={1}>
          <Frame {...frame} {...outer} focused />
        </Box>
      </Box>
    </Screen>
  );
}

/** The most that the inside of a dialog can be, for one that is `widest` with its border. */
export function useDialogSize(widest: number): Size {
  const { size } = useLayer();
  return { width: Math.min(widest, size.width - 4) - CHROME.width, height: size.height - CHROME.height };
}

/** The key that closes a dialog and does nothing else. */
export function closeKey(controls: Controls, word: string, ...more: string[]): Binding<void> {
  return { keys: ['esc', ...more], help: word, group: DIALOG, hint: ['esc', word], run: () => controls.open(null) };
}
