import type { SeatSettings } from '../../config/config.ts';
import { scratchFolder } from '../../process/scratch.ts';
import { seatEnvironment } from '../environment.ts';
import type { Seat, SeatAccess, SeatTraits } from '../seat.ts';
import { UNKNOWN_VENDOR } from '../seat.ts';
import { converse } from '../stdio/conversation.ts';
import { createLoginQueue } from '../stdio/login-queue.ts';
import { type ModelList, modelFinder } from '../stdio/models.ts';
import { createPool } from '../stdio/pool.ts';
import { type AgentLaunch, startAgent } from './agent.ts';
import { ANTIGRAVITY_TERMS, GET_ANTIGRAVITY, isAntigravity } from './antigravity.ts';
import { openSession, type SessionOffer, startSession } from './session.ts';

/** Any agent that speaks the Agent Client Protocol. */
export function acpSeat(name: string, settings: SeatSettings): Seat {
  const traits = {
    name,
    label: name,
    vendor: settings.vendor ?? UNKNOWN_VENDOR,
    model: settings.model ?? null,
    models: [],
    searches: false,
    contextTokens: settings.context_tokens ?? 128_000,
  };
  // An agent may list many vendors' models at any price, so none of them sits unasked.
  return agentSeat(traits, settings, { describe: () => agentLaunch(settings), processFor: () => 'read' });
}

export function agentLaunch({ command = [], env }: SeatSettings): AgentLaunch {
  const [label = 'the agent'] = command;
  const program = {
    label,
    command,
    installRemedy: isAntigravity(command)
      ? GET_ANTIGRAVITY
      : `Install \`${label}\`, or correct the seat's \`command\`.`,
    loginRemedy: `Start \`${label}\` by hand and log in, or list its key's variable in the seat's \`env\`.`,
  };
  return { program, args: [], env: seatEnvironment(null, env), payer: `${label}'s own login` };
}

export interface AgentKind {
  describe: (access: SeatAccess) => AgentLaunch;
  /** Which kinds of access can share a process, since tools are fixed when one starts. */
  processFor: (access: SeatAccess) => SeatAccess;
  listModels?: (offer: SessionOffer) => ModelList;
}

export function agentSeat(
  traits: Omit<SeatTraits, 'remembers' | 'readsFiles' | 'builds'>,
  { command, effort }: SeatSettings,
  { describe, processFor, listModels }: AgentKind,
): Seat {
  const agents = createPool((access: SeatAccess) => startAgent(describe(access)));
  const loginQueue = createLoginQueue();
  const notices = new Set(isAntigravity(command) ? [ANTIGRAVITY_TERMS] : []);

  async function readOffer(): Promise<SessionOffer> {
    const agent = agents.get('read');
    await agent.ready;
    return (await loginQueue(() => startSession(agent, { folder: scratchFolder('empty'), model: null }))).offer;
  }

  const seat: Seat = {
    ...traits,
    remembers: true,
    readsFiles: true,
    builds: true,
    notices,
    findModels:
      listModels &&
      modelFinder(
        () => seat,
        () => readOffer().then(listModels),
      ),
    warm: () => void agents.get('read'),
    open({ access, ...options }) {
      const folder = access === 'read' || access === 'write' ? options.folder : scratchFolder('empty');
      const session = { ...options, access, folder, model: options.model ?? traits.model, effort, notices };
      return converse(openSession(agents.get(processFor(access)), session, loginQueue));
    },
    close: () => agents.close(),
  };
  return seat;
}
