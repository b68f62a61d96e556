import type { Config } from '../config/config.ts';
import type { Place } from '../config/place.ts';
import { type Chamber, openChamber } from '../council/chamber.ts';
import type { RunState } from '../engine/state.ts';
import type { ConfigFlags } from './options.ts';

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
