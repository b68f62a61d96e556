import type { SeatSettings } from '../../config/config.ts';
import { type LoginCheck, probeLogin } from '../stdio/program.ts';
import { startCodexServer } from './server.ts';

export function checkLogin(settings: SeatSettings): Promise<LoginCheck> {
  const server = startCodexServer(settings);
  const payer = server.ready.then((setup) => setup.payer);
  return probeLogin(payer, () => server.stop());
}
