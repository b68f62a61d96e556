import { Box, Text, useApp, useStdin, useStdout } from 'ink';
import { Fragment, type ReactElement, type ReactNode, useEffect, useLayoutEffect, useMemo, useState } from 'react';
import { CouncilError } from '../../src/common/errors.ts';
import { ErrorDialog } from '../dialogs/error-dialog.tsx';
import { dispatch } from '../keys/dispatch.ts';
import { type Row, type Size, span } from '../text/row.ts';
import { type Controls, ControlsContext } from './controls.ts';
import { type Layer, LayerContext, MessageContext } from './layer.ts';
import { TargetContext } from './screen.tsx';
import { Terminal } from './terminal.ts';
import { useInputQueue } from './use-input-queue.ts';

interface AppProps {
  /** With the footer. */
  size: Size;
  hasColor?: boolean;
  children: ReactNode;
}

const SMALLEST: Size = { width: 59, height: 15 };
const MESSAGE_MS = 5000;

/** Holds a screen, the dialog over it and the footer's message, and hands each key to whichever is in front. */
export function App({ size, hasColor = false, children }: AppProps): ReactNode {
  const terminal = useTerminal();
  const [dialog, setDialog] = useState<{ element: ReactElement | null; opened: number }>({ element: null, opened: 0 });
  const [message, setMessage] = useMessage();

  const controls = useMemo((): Omit<Controls, 'hold'> => {
    const open: Controls['open'] = (element) => setDialog(({ opened }) => ({ element, opened: opened + 1 }));
    const failed = (error: unknown): void =>
      error instanceof CouncilError ? open(<ErrorDialog error={error} />) : terminal.quit(error);
    return {
      device: terminal,
      open,
      say: (text, tone = 'good') => setMessage([span(tone === 'good' ? '✓ ' : '! ', tone, 'bold'), span(text, tone)]),
      attempt(work) {
        try {
          work()?.catch(failed);
        } catch (error) {
          failed(error);
        }
      },
    };
  }, [terminal, setMessage]);

  const { setTarget, hold } = useInputQueue(terminal, (input, target) => {
    setMessage(null);
    controls.attempt(() => dispatch(input, target, controls));
  });
  const allControls = useMemo(() => ({ ...controls, hold }), [controls, hold]);

  const [width, height] = [Math.max(size.width, SMALLEST.width), Math.max(size.height, SMALLEST.height)];
  const fits = width === size.width && height === size.height;
  const front = useMemo<Layer>(
    () => ({ size: { width, height: height - 1 }, hasColor, isCovered: false }),
    [width, height, hasColor],
  );
  const isCovered = dialog.element !== null;
  const back = useMemo<Layer>(() => ({ ...front, isCovered }), [front, isCovered]);

  return (
    <ControlsContext value={allControls}>
      <TargetContext value={setTarget}>
        <MessageContext value={message}>
          {/* Hidden rather than removed, so that nothing typed or chosen is lost. */}
          <Box display={fits ? 'flex' : 'none'} width={width} height={height}>
            <LayerContext value={back}>{children}</LayerContext>
            <LayerContext value={front}>
              <Fragment key={dialog.opened}>{dialog.element}</Fragment>
            </LayerContext>
          </Box>
        </MessageContext>
      </TargetContext>
      {!fits && (
        <Box width={size.width} height={size.height} overflow="hidden">
          <Text>The room needs a larger window: 80×24 or more. Ctrl+C quits.</Text>
        </Box>
      )}
    </ControlsContext>
  );
}

function useTerminal(): Terminal {
  const { exit, suspendTerminal } = useApp();
  const { stdin } = useStdin();
  const { stdout } = useStdout();
  const [terminal] = useState(() => new Terminal({ stdin, stdout }, { exit, suspendTerminal }));
  useLayoutEffect(() => terminal.hold(), [terminal]);
  return terminal;
}

function useMessage(): [Row | null, (message: Row | null) => void] {
  const [message, setMessage] = useState<Row | null>(null);
  useEffect(() => {
    const timer = message ? setTimeout(() => setMessage(null), MESSAGE_MS).unref() : undefined;
    return () => clearTimeout(timer);
  }, [message]);
  return [message, setMessage];
}
