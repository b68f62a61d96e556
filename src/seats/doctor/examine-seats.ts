import { CouncilError } from '../../common/errors.ts';
import type { Config, SeatRef } from '../../config/config.ts';
import { seatsNamedIn } from '../../config/trust/grants.ts';
import { scratchFolder } from '../../process/scratch.ts';
import { onShutdown } from '../../process/shutdown.ts';
import { CATALOGUE } from '../catalogue.ts';
import { describeFailure, failure } from '../failure.ts';
import { createSeatRegistry, locateSeat } from '../registry.ts';
import type { Seat } from '../seat.ts';
import type { Probe, SeatHealth } from './health.ts';
import { probeSeat } from './probes.ts';
import { probeServer } from './servers.ts';

const UNKNOWN = {
  fix: null,
  installed: null,
  version: null,
  tested_version: null,
  logged_in: null,
  payer: null,
  live: null,
};
const LIVE_LIMIT_S = 120;
const LIVE_PROMPT = 'This is a connection test. Answer with the JSON object {"summary": "ready"} and nothing else.';
const LIVE_SCHEMA = {
  type: 'object',
  properties: { summary: { type: 'string' } },
  required: ['summary'],
  additionalProperties: false,
};

export interface ExamineOptions {
  config: Config;
  folders: readonly string[];
  /** Seats that the project defines or chooses without the user's trust. They are never started. */
  untrusted: readonly string[];
  live: boolean;
}

/** Every seat that could sit: those that are detected, and those that the configuration names. */
export function examineSeats(options: ExamineOptions): Promise<SeatHealth[]> {
  const { seats } = options.config;
  const roles = seatsNamedIn(options.config);
  const detectable = [...CATALOGUE].filter(([, { setup }]) => setup).map(([name]) => name);
  const names = new Set([...detectable, ...Object.keys(seats), ...roles.map(({ seat }) => seat), ...options.untrusted]);
  const roleOf = (name: string): SeatRef | undefined => roles.find(({ seat }) => seat === name);
  return Promise.all(
    [...names].map(async (name) => {
      const probe = await examine(name, roleOf(name), options).catch((error: unknown): Probe => {
        if (!(error instanceof CouncilError)) throw error;
        return { status: 'problem', detail: error.message, fix: error.remedy };
      });
      const known = Object.entries(probe).filter(([, value]) => value !== undefined);
      return {
        name,
        type: 'unknown',
        status: probe.status,
        detail: probe.detail,
        ...UNKNOWN,
        ...Object.fromEntries(known),
      };
    }),
  );
}

async function examine(name: string, role: SeatRef | undefined, options: ExamineOptions): Promise<Probe> {
  const { config, folders, untrusted, live } = options;
  if (untrusted.includes(name)) {
    const detail = "not examined: the project's settings for it are not trusted";
    return { status: role ? 'problem' : 'warning', detail, fix: 'council trust' };
  }
  const described = locateSeat(name, config, folders);
  const model = role?.model ?? described.settings.model;
  const roleModels = seatsNamedIn(config)
    .filter(({ seat }) => seat === name)
    .map((one) => one.model ?? described.settings.model);
  const seated = { ...described, settings: { ...described.settings, model } };
  const isServer = described.type === 'openai' || described.type === 'ollama';
  const found = await (isServer ? probeServer(name, seated, roleModels, live) : probeSeat(seated, roleModels));
  const probe = { type: described.type, ...found };
  if (probe.status === 'absent') return { ...probe, status: role ? 'problem' : described.setup ? 'absent' : 'warning' };
  if (!live || probe.status === 'problem') return probe;

  const seatRegistry = createSeatRegistry(config, folders);
  onShutdown(() => seatRegistry.close());
  return { ...probe, ...(await callLive(seatRegistry.seat(name), model ?? null)) };
}

async function callLive(seat: Seat, model: string | null): Promise<Partial<Probe>> {
  const started = Date.now();
  const signal = AbortSignal.timeout(LIVE_LIMIT_S * 1000);
  const conversation = seat.open({ folder: scratchFolder('empty'), access: 'none', model, schema: LIVE_SCHEMA });
  const result = await conversation.ask({ prompt: LIVE_PROMPT, stage: 'doctor', signal, onProgress() {} });
  const live = { ms: Date.now() - started, model: result.model ?? null };
  await seat.close();

  if (result.type === 'answer' && /"summary"\s*:/.test(result.text)) {
    return { live: { ok: true, ...live }, ...(result.payer ? { payer: result.payer, logged_in: true } : {}) };
  }
  const late = failure('timeout', `no answer in ${LIVE_LIMIT_S} seconds`, 'Check the network and the proxy variables.');
  const wrong = failure(
    'invalid_answer',
    'it did not answer in JSON',
    'Have it print one JSON object with a "summary".',
  );
  const cause = result.type === 'answer' ? wrong : signal.aborted ? late : result.failure;
  return {
    status: 'problem',
    detail: describeFailure(cause),
    // The usual remedies speak of a run to resume, and there is none.
    fix: cause.remedy
      .replace('Run `council doctor`, then', 'Fix the cause, then')
      .replaceAll('council resume', 'council doctor --live'),
    live: { ok: false, ...live },
    ...(cause.kind === 'logged_out' ? { logged_in: false } : {}),
  };
}
