import type { SeatSettings } from '../../config/config.ts';
import { scratchFolder } from '../../process/scratch.ts';
import { type LoginCheck, probeLogin } from '../stdio/program.ts';
import { readAccount } from './account.ts';
import { startClaude } from './process.ts';

export function checkLogin(settings: SeatSettings): Promise<LoginCheck> {
  const options = { folder: scratchFolder('empty'), access: 'none', model: null, schema: { type: 'object' } } as const;
  const claude = startClaude(readAccount(settings), options, () => {});
  return probeLogin(claude.payer, () => claude.stop());
}
