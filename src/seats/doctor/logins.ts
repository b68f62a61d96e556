import type { SeatSettings } from '../../config/config.ts';
import { scratchFolder } from '../../process/scratch.ts';
import { startAgent } from '../acp/agent.ts';
import { geminiLaunch } from '../acp/gemini.ts';
import { agentLaunch } from '../acp/seat.ts';
import { startSession } from '../acp/session.ts';
import { readAccount } from '../claude/account.ts';
import { startClaude } from '../claude/process.ts';
import { startCodexServer } from '../codex/server.ts';
import { type LoginCheck, probeLogin } from '../stdio/program.ts';

/** For Gemini (by its `type`) and any other agent. A new session shows a missing login, though not a wrong key. */
export function checkAgentLogin(settings: SeatSettings): Promise<LoginCheck> {
  const agent = startAgent(settings.type === 'gemini' ? geminiLaunch(settings, 'read') : agentLaunch(settings));
  const payer = agent.ready
    .then(() => startSession(agent, { folder: scratchFolder('empty'), model: null }))
    .then(() => agent.payer);
  return probeLogin(payer, () => agent.stop());
}

export function checkCodexLogin(settings: SeatSettings): Promise<LoginCheck> {
  const server = startCodexServer(settings);
  const payer = server.ready.then((setup) => setup.payer);
  return probeLogin(payer, () => server.stop());
}

export function checkClaudeLogin(settings: SeatSettings): Promise<LoginCheck> {
  const options = { folder: scratchFolder('empty'), access: 'none', model: null, schema: { type: 'object' } } as const;
  const claude = startClaude(readAccount(settings), options, [], () => {});
  return probeLogin(claude.payer, () => claude.stop());
}
