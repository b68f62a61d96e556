import { useEffect, useRef } from 'react';
import { useControls } from './controls.ts';

/** Puts `status` in the terminal's title, and tells the user when work that they watched has ended. */
export function useStatus(status: string, isAtWork: boolean, isQuiet = false): void {
  const { device } = useControls();
  const wasAtWork = useRef(isAtWork);
  useEffect(() => {
    device.setTitle(`council · ${status}`);
    if (wasAtWork.current && !isAtWork && !isQuiet) device.notify(status);
    wasAtWork.current = isAtWork;
  }, [device, status, isAtWork, isQuiet]);
}
