import { realWorld, type World } from '../common/world.ts';
import type { Config } from '../config/config.ts';
import { readGuidelines } from '../config/guidelines.ts';
import type { Place } from '../config/place.ts';
import { loadProject, type Project, type ProjectOptions } from '../config/project.ts';
import { noteTouchedRules } from '../config/trust/touched-rules.ts';
import { onShutdown } from '../process/shutdown.ts';
import type { Bench } from '../seats/seat.ts';
import { maskSecrets } from '../subject/secrets/scan.ts';
import type { Subject } from '../subject/subject.ts';
import { nameCommands } from './command-names.ts';
import type { Rules } from './events.ts';
import { trustedBench } from './trusted-bench.ts';

/** What the council and every workflow work with. */
export interface Venue {
  place: Place;
  project: Project;
  bench: Bench;
  world: World;
  /** The commit that the project's files came from; absent for the working tree. */
  revision?: string | null;
}

export interface VenueOptions {
  place: Place;
  configFile?: string;
  trust?: ProjectOptions['trust'];
  /** A gate's base. See loadProject. */
  revision?: string | null;
  flags?: Partial<Config>;
  /** In place of the configured seats, for the demo and tests. */
  bench?: Bench;
  world?: World;
  /** Leaves the seats' code unloaded until `chooseSeats` has a role to fill, for a run that may need none. */
  deferSeats?: boolean;
}

export async function openVenue({ bench, world = realWorld, deferSeats, ...options }: VenueOptions): Promise<Venue> {
  const project = await loadProject(options);
  const seats = bench ?? trustedBench(options.place, project);
  if (!deferSeats) await seats.load?.();
  return { place: options.place, project, bench: closedAtShutdown(seats), world, revision: options.revision };
}

/** The venue of a stored run that goes on: the rules of its revision, and its `--config` file unless another is named. */
export function reopenVenue({ source }: Rules, options: Omit<VenueOptions, 'revision'>): Promise<Venue> {
  const configFile = options.configFile ?? source?.configFile ?? undefined;
  return openVenue({ ...options, configFile, revision: source?.revision });
}

/**
 * The rules that any run takes from its venue. A council or workflow sets what is its own on top.
 * Rules are stored and shown to seats, so their commands are masked: `commandsToRun` gives the real ones.
 * What the user should know about them joins `project.notes`.
 */
export async function baseRules(
  { place, project, revision }: Venue,
  subject: Subject,
  doneWhen: string[] = [],
): Promise<Rules> {
  const { config } = project;
  const base = revision ?? (subject.kind === 'change' ? subject.snapshot?.base : null) ?? null;
  const changed = subject.kind === 'change' ? subject.files.map(({ path }) => path) : [];
  const notes = revision === undefined ? [] : noteTouchedRules(place, project, changed);
  const guidelines = subject.kind === 'question' ? [] : await readGuidelines(place, config, base, notes);
  project.notes.push(...notes.filter((note) => !project.notes.includes(note)));
  return {
    preset: null,
    route: null,
    gate: config.quality_gate,
    quorum: 1,
    extraRounds: 0,
    ci: false,
    acceptNewWaivers: false,
    lang: config.lang,
    guidelines: await Promise.all(guidelines.map(async ({ path, text }) => ({ path, text: await maskSecrets(text) }))),
    setup: config.setup && (await maskSecrets(config.setup)),
    doneWhen: await nameCommands(doneWhen),
    source: { configFile: project.configFile, revision },
  };
}

/** A server opens a venue for every call, so one that is closed must leave the list. */
function closedAtShutdown(bench: Bench): Bench {
  const forget = onShutdown(() => bench.close());
  return { ...bench, close: () => bench.close().finally(forget) };
}
