// The start screen needs nothing of the engine for its first frame, so it is drawn first and the engine loads behind it.

import { findProgram } from '../process/find-program.ts';
import { CATALOGUE } from '../seats/catalogue.ts';
import type { Host } from '../workflows/council/host.ts';
import type { CouncilFlags } from './convene.ts';
import { openRoom } from './room.ts';
import { modeOf } from './terminal.ts';

const STARTS_AT_ONCE = ['uncommitted', 'staged', 'base', 'commit', 'pr', 'patch', 'file', 'dryRun', 'override'];

/** Whether `council` with no request is sure to open the start screen. With no flag and no seat it plays the demo. */
export function opensStartScreen(flags: CouncilFlags): boolean {
  if (modeOf(flags) !== 'room' || STARTS_AT_ONCE.some((flag) => flag in flags)) return false;
  const hasCli = [...CATALOGUE].some(
    ([name, { setup, settings }]) => setup && settings.type !== 'ollama' && findProgram(name),
  );
  return hasCli || Object.keys(flags).length > 0;
}

export async function showStartScreen(flags: CouncilFlags): Promise<void> {
  let real: Host | undefined;
  let loading: Promise<void> | undefined;
  let isOpen = true;
  let fail: (error: unknown) => void;
  const failure = new Promise<never>((_resolve, reject) => {
    fail = reject;
  });
  const load = async (): Promise<void> => {
    real = await (await import('./convene.ts')).chamberFor(flags, null);
  };
  // An error in the configuration ends the command, and after a quit no seat may be started: then this never settles.
  const ready = async (): Promise<Host> => {
    await (loading ??= load().catch(fail));
    return isOpen && real ? real : new Promise(() => {});
  };
  const host: Host = {
    scripted: false,
    route: (request, preset) => real?.route(request, preset) ?? { preset: preset ?? '…', because: '' },
    prepare: async (request, preset) => (await ready()).prepare(request, preset),
    presets: async () => (await ready()).presets(),
    convene: async (request, preset) => (await ready()).convene(request, preset),
    switchPreset: async (from, preset) => (await ready()).switchPreset(from, preset),
    fix: async (order) => (await ready()).fix(order),
    recent: async (limit) => (await ready()).recent(limit),
    open: async (run) => (await ready()).open(run),
    close: async () => real?.close(),
  };
  const last = await Promise.race([openRoom({ host, request: null, preset: flags.preset ?? null }), failure]);
  isOpen = false;
  if (last) await (await import('./visit-room.ts')).leave(last, flags, false);
}
