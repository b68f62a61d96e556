import { Box } from 'ink';
import { createContext, type ReactNode, useContext, useLayoutEffect } from 'react';
import type { InputTarget } from '../keys/dispatch.ts';
import { Footer } from '../keys/footer.tsx';
import { useLayer } from './layer.ts';

export const TargetContext = createContext<(target: InputTarget) => void>(() => {});

/** Fills the terminal with its children above the footer, and takes the user's input unless a dialog covers it. */
export function Screen({ children, ...input }: InputTarget & { children: ReactNode }): ReactNode {
  const { size, isCovered } = useLayer();
  const setTarget = useContext(TargetContext);
  useLayoutEffect(() => {
    if (!isCovered) setTarget(input);
  });
  return (
    <Box position="absolute" flexDirection="column" width={size.width}>
      <Box flexDirection="column" height={size.height}>
        {children}
      </Box>
      {!isCovered && <Footer keys={input.keys} width={size.width} />}
    </Box>
  );
}
