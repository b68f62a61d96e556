import { useEffect, useState } from 'react';
import type { Session } from '../../src/engine/driver.ts';
import { useControls } from '../app/controls.ts';
import { type Row, span } from '../text/row.ts';

/** A line for a reopened run whose code has moved on, or that a newer review has overtaken. */
export function useOutdatedRows({ run, context, isReopened }: Session): Row[] {
  const controls = useControls();
  const [text, setText] = useState('');
  useEffect(() => {
    if (!isReopened) return;
    controls.attempt(async () => {
      const { whyOutdated } = await import('../../src/engine/store/outdated.ts');
      setText(await whyOutdated(run.state, context.folders));
    });
  }, [run, context, isReopened, controls]);
  return text ? [[span(' ! ', 'warn', 'bold'), span(text, 'warn')]] : [];
}
