import type { SeatSettings } from '../../config/config.ts';
import { scratchFolder } from '../../process/scratch.ts';
import { type LoginCheck, probeLogin } from '../stdio/program.ts';
import { startAgent } from './agent.ts';
import { geminiLaunch } from './gemini.ts';
import { agentLaunch } from './seat.ts';
import { startSession } from './session.ts';

/** For Gemini (by its `type`) and any other agent. A new session shows a missing login, though not a wrong key. */
export function checkLogin(settings: SeatSettings): Promise<LoginCheck> {
  const agent = startAgent(settings.type === 'gemini' ? geminiLaunch(settings, 'read') : agentLaunch(settings));
  const payer = agent.ready
    .then(() => startSession(agent, { folder: scratchFolder('empty'), model: null }))
    .then(() => agent.payer);
  return probeLogin(payer, () => agent.stop());
}
