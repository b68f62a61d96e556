import * as z from 'zod';
import type { Environment } from '../../process/launch.ts';
import { scratchFolder } from '../../process/scratch.ts';
import { type Failure, failure } from '../failure.ts';
import type { Pooled } from '../stdio/pool.ts';
import { explain, loggedOut, type Program, SeatError } from '../stdio/program.ts';
import { type Rpc, type RpcError, startRpc } from '../stdio/rpc.ts';

/** How to start one agent. */
export interface AgentLaunch {
  program: Program;
  args: string[];
  env: Environment;
  payer: string;
}

export interface Agent extends Pooled {
  program: Program;
  payer: string;
  rpc: Rpc;
  /** By session. What a listener returns answers the agent's request. */
  listeners: Map<string, (method: string, params: unknown) => object | undefined>;
}

const AUTH_REQUIRED = -32000;
const NO_INDIVIDUALS = /no longer supported for Gemini Code Assist for individuals|IneligibleTier|UNSUPPORTED_CLIENT/;
const addressed = z.object({ sessionId: z.string() });

/** Starts an agent in an empty folder. It is offered no files and no terminal, and is never asked to log in. */
export function startAgent({ program, args, env, payer }: AgentLaunch): Agent {
  const listeners: Agent['listeners'] = new Map();
  const rpc = startRpc({
    program,
    args,
    env,
    cwd: scratchFolder('agent'),
    explainError: (error) => explainAgentError(program, error),
    onCall(method, params) {
      const reply = listeners.get(addressed.safeParse(params).data?.sessionId ?? '')?.(method, params);
      return reply ?? (method === 'session/request_permission' ? { outcome: { outcome: 'cancelled' } } : undefined);
    },
    onNoise(line) {
      // It would wait for ever for a code from the browser.
      if (/visit the following URL|authorization code/i.test(line)) {
        throw new SeatError(loggedOut(program, `${program.label} asks for a login in the browser`));
      }
    },
  });
  const ready = rpc.request('initialize', { protocolVersion: 1, clientCapabilities: {} }, z.unknown());
  return { program, payer, rpc, listeners, ready, ended: rpc.ended, stop: () => rpc.stop() };
}

/** Gemini gives the HTTP status as the code, and the API's whole reply as the message. */
function explainAgentError(program: Program, { code, message, data }: RpcError): Failure {
  const text = data ? `${message}: ${typeof data === 'string' ? data : JSON.stringify(data)}` : message;
  if (NO_INDIVIDUALS.test(text)) {
    const remedy = program.ineligibleRemedy ?? program.loginRemedy;
    return failure('logged_out', 'Google no longer serves individual accounts through Gemini CLI', remedy);
  }
  if (code === AUTH_REQUIRED) return loggedOut(program, text);
  return explain(program, text, code >= 400 ? code : null);
}
