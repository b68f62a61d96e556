import type { Config } from '../config/config.ts';
import { findPlace, type Place } from '../config/place.ts';
import { type Chamber, openChamber } from '../council/chamber.ts';
import type { ReviewSession } from '../engine/review-session.ts';
import type { RunState } from '../engine/state.ts';
import { readRun } from '../engine/store/store.ts';
import type { ConfigFlags } from './options.ts';

/** A stored council, ready to go on. Null is the latest. */
export async function reopenCouncil(
  idOrPrefix: string | null,
  options: ConfigFlags,
  flags: Partial<Config> = {},
): Promise<{ host: Chamber; session: ReviewSession }> {
  const place = await findPlace();
  const { state } = await readRun(place, idOrPrefix);
  const host = await chamberOf(state, place, options, flags);
  return { host, session: await host.open(state.id) };
}

/** A chamber with the seats that a stored run had, wherever they were defined. */
export async function chamberOf(
  { rules, scripted }: RunState,
  place: Place,
  { config, trust }: ConfigFlags,
  flags: Partial<Config> = {},
): Promise<Chamber> {
  const bench = scripted ? (await import('../demo/voices.ts')).scriptedBench(0) : undefined;
  const configFile = config ?? rules.source?.configFile ?? undefined;
  return openChamber({ place, configFile, trust, revision: rules.source?.revision, flags, bench, scripted });
}
