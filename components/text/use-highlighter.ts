import { useEffect, useState } from 'react';
import { useControls } from '../app/controls.ts';
import { type Highlighter, loadHighlighter, unhighlighted } from './highlight.ts';

let loaded: Highlighter | null = null;

/** Plain until code is to be shown and the grammars have loaded. */
export function useHighlighter(isNeeded: boolean): Highlighter {
  const controls = useControls();
  const [highlight, setHighlight] = useState(() => loaded);
  useEffect(() => {
    if (!isNeeded) return;
    controls.attempt(async () => {
      loaded ??= await loadHighlighter();
      setHighlight(() => loaded);
    });
  }, [controls, isNeeded]);
  return highlight ?? unhighlighted;
}
