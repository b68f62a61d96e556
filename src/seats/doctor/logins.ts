import type { SeatSettings } from '../../config/config.ts';
import { scratchFolder } from '../../process/scratch.ts';
import { startAgent } from '../acp/agent.ts';
import { ANTIGRAVITY_TERMS, isAntigravity } from '../acp/antigravity.ts';
import { geminiLaunch, geminiModels } from '../acp/gemini.ts';
import { agentLaunch } from '../acp/seat.ts';
import { modelsOf, startSession } from '../acp/session.ts';
import { readAccount } from '../claude/account.ts';
import { greetClaude } from '../claude/greeting.ts';
import { listCodexModels } from '../codex/models.ts';
import { startCodexServer } from '../codex/server.ts';
import { ON_WINDOWS, startThread } from '../codex/start-thread.ts';
import { type ModelList, withinStartLimit } from '../stdio/models.ts';
import { failureOf } from '../stdio/program.ts';

interface Ready {
  payer: string;
  models: ModelList;
  /** What a run would say of the seat. */
  notices?: string[];
}

/** `ok` is null when it failed for another reason than its login. */
export type LoginCheck = ({ ok: true } & Ready) | { ok: false | null; detail: string; fix: string };

/** For Gemini (by its `type`) and any other agent. A new session shows a missing login, though not a wrong key. */
export function checkAgentLogin(settings: SeatSettings): Promise<LoginCheck> {
  const isGemini = settings.type === 'gemini';
  const agent = startAgent(isGemini ? geminiLaunch(settings, 'read') : agentLaunch(settings));
  const ready = agent.ready.then(async () => {
    const { offer } = await startSession(agent, { folder: scratchFolder('empty'), model: null });
    const models = isGemini ? geminiModels(offer) : { offered: modelsOf(offer), known: modelsOf(offer) };
    return { payer: agent.payer, models, notices: isAntigravity(settings.command) ? [ANTIGRAVITY_TERMS] : [] };
  });
  return checkOf(withinStartLimit(ready).finally(() => agent.stop()));
}

/** A thread shows whether it can be confined. */
export function checkCodexLogin(settings: SeatSettings): Promise<LoginCheck> {
  const server = startCodexServer(settings);
  const terms = { obstacle: process.platform === 'win32' ? ON_WINDOWS : null, notices: new Set<string>() };
  const ready = Promise.all([
    startThread(server, { folder: scratchFolder('empty'), access: 'read', model: null, schema: {} }, terms),
    listCodexModels(server).catch(() => ({ offered: [], known: [] })),
  ]).then(([{ payer }, models]) => ({ payer, models, notices: [...terms.notices] }));
  return checkOf(withinStartLimit(ready).finally(() => server.stop()));
}

export function checkClaudeLogin(settings: SeatSettings): Promise<LoginCheck> {
  return checkOf(greetClaude(readAccount(settings)));
}

async function checkOf(ready: Promise<Ready>): Promise<LoginCheck> {
  try {
    return { ok: true, ...(await ready) };
  } catch (error) {
    const { kind, detail, remedy } = failureOf(error);
    if (kind === 'logged_out')
      return {
        ok: false,
        detail: /not logged in/i.test(detail) ? 'not logged in' : `not logged in: ${detail}`,
        fix: remedy,
      };
    const fix = kind === 'not_installed' ? remedy : 'Start it by hand to see why.';
    return { ok: null, detail: `did not get ready: ${detail}`, fix };
  }
}
