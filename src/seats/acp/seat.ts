import type { SeatSettings } from '../../config/config.ts';
import { scratchFolder } from '../../process/scratch.ts';
import { seatEnvironment } from '../environment.ts';
import type { Seat, SeatAccess, SeatTraits } from '../seat.ts';
import { UNKNOWN_VENDOR } from '../seat.ts';
import { converse } from '../stdio/conversation.ts';
import { createLoginQueue } from '../stdio/login-queue.ts';
import { createPool } from '../stdio/pool.ts';
import { type AgentLaunch, startAgent } from './agent.ts';
import { openSession } from './session.ts';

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
  return agentSeat(
    traits,
    () => agentLaunch(settings),
    () => 'read',
  );
}

export function agentLaunch({ command = [], env }: SeatSettings): AgentLaunch {
  const [label = 'the agent'] = command;
  const program = {
    label,
    command,
    installRemedy: `Install \`${label}\`, or correct the seat's \`command\`.`,
    loginRemedy: `Start \`${label}\` by hand and log in, or list its key's variable in the seat's \`env\`.`,
  };
  return { program, args: [], env: seatEnvironment(null, env), payer: `${label}'s own login` };
}

/** `processFor` says which kinds of access can share a process, since tools are fixed when one starts. */
export function agentSeat(
  traits: Omit<SeatTraits, 'remembers' | 'readsFiles' | 'builds'>,
  describe: (access: SeatAccess) => AgentLaunch,
  processFor: (access: SeatAccess) => SeatAccess,
): Seat {
  const agents = createPool((access: SeatAccess) => startAgent(describe(access)));
  const loginQueue = createLoginQueue();
  return {
    ...traits,
    remembers: true,
    readsFiles: true,
    builds: true,
    warm: () => void agents.get('read'),
    open({ access, ...options }) {
      const folder = access === 'read' || access === 'write' ? options.folder : scratchFolder('empty');
      const session = { ...options, access, folder, model: options.model ?? traits.model };
      return converse(openSession(agents.get(processFor(access)), session, loginQueue));
    },
    close: () => agents.close(),
  };
}
