import type { Config } from '../config/config.ts';
import { findPlace } from '../config/place.ts';
import { type Chamber, openChamber } from '../council/chamber.ts';
import type { ReviewSession } from '../engine/review-session.ts';
import { readRun } from '../engine/store.ts';
import type { ConfigFlags } from './options.ts';

/** A stored council with the seats that it had, wherever they were defined. Null is the latest. */
export async function reopenCouncil(
  idOrPrefix: string | null,
  { config, trust }: ConfigFlags,
  flags: Partial<Config> = {},
): Promise<{ host: Chamber; session: ReviewSession }> {
  const place = await findPlace();
  const { id, rules, scripted } = (await readRun(place, idOrPrefix)).state;
  const bench = scripted ? (await import('../demo/voices.ts')).scriptedBench(0) : undefined;
  const configFile = config ?? rules.source?.configFile ?? undefined;
  const chamber = await openChamber({
    place,
    configFile,
    trust,
    revision: rules.source?.revision,
    flags,
    bench,
    scripted,
  });
  return { host: chamber, session: await chamber.open(id) };
}
