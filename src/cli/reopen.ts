import type { Config } from '../config/config.ts';
import type { Folders } from '../config/folders.ts';
import type { RunState } from '../engine/state.ts';
import { type Chamber, openChamber } from '../workflows/council/chamber.ts';
import type { ConfigFlags } from './options.ts';

/** A chamber with the seats that a stored run had, wherever they were defined. */
export async function chamberOf(
  { rules, scripted }: RunState,
  folders: Folders,
  { config, trust }: ConfigFlags,
  flags: Partial<Config> = {},
): Promise<Chamber> {
  const seatRegistry = scripted ? (await import('../demo/voices.ts')).scriptedSeatRegistry(0) : undefined;
  const configFile = config ?? rules.source?.configFile ?? undefined;
  return openChamber({ folders, configFile, trust, revision: rules.source?.revision, flags, seatRegistry, scripted });
}
