import { useEffect } from 'react';
import type { Driver } from '../../src/engine/driver.ts';
import { useControls } from './controls.ts';

/** Takes the mouse while this screen is shown, unless the user's settings leave it to the terminal. */
export function useMouse({ context }: Driver): void {
  const { device } = useControls();
  const isWanted = context.project.config.mouse;
  useEffect(() => {
    device.setMouse(isWanted);
    return () => device.setMouse(false);
  }, [device, isWanted]);
}
