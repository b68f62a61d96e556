import { realWorld, type World } from '../common/world.ts';
import type { Config } from '../config/config.ts';
import type { Folders } from '../config/folders.ts';
import { readGuidelines } from '../config/guidelines.ts';
import { loadProject, type Project, type ProjectOptions } from '../config/project.ts';
import { noteTouchedRules } from '../config/trust/touched-rules.ts';
import { onShutdown } from '../process/shutdown.ts';
import type { SeatRegistry } from '../seats/seat.ts';
import { maskSecrets } from '../subject/secrets/scan.ts';
import type { Subject } from '../subject/subject.ts';
import { nameCommands } from './command-names.ts';
import type { Rules } from './events.ts';
import { trustedSeatRegistry } from './trusted-bench.ts';

/** What the council and every workflow work with. */
export interface RunContext {
  folders: Folders;
  project: Project;
  seatRegistry: SeatRegistry;
  world: World;
  /** The commit that the project's files came from; absent for the working tree. */
  revision?: string | null;
}

export interface ContextOptions {
  folders: Folders;
  configFile?: string;
  trust?: ProjectOptions['trust'];
  /** A gate's base. See loadProject. */
  revision?: string | null;
  flags?: Partial<Config>;
  /** In place of the configured seats, for the demo and tests. */
  seatRegistry?: SeatRegistry;
  world?: World;
  /** Leaves the seats' code unloaded until `chooseSeats` has a role to fill, for a run that may need none. */
  deferSeats?: boolean;
}

export async function openContext({
  seatRegistry,
  world = realWorld,
  deferSeats,
  ...options
}: ContextOptions): Promise<RunContext> {
  const project = await loadProject(options);
  const seats = seatRegistry ?? trustedSeatRegistry(options.folders, project);
  if (!deferSeats) await seats.load?.();
  return {
    folders: options.folders,
    project,
    seatRegistry: closedAtShutdown(seats),
    world,
    revision: options.revision,
  };
}

/** The venue of a stored run that goes on: the rules of its revision, and its `--config` file unless another is named. */
export function reopenContext({ source }: Rules, options: Omit<ContextOptions, 'revision'>): Promise<RunContext> {
  const configFile = options.configFile ?? source?.configFile ?? undefined;
  return openContext({ ...options, configFile, revision: source?.revision });
}

/**
 * The rules that any run takes from its venue. A council or workflow sets what is its own on top.
 * Rules are stored and shown to seats, so their commands are masked: `commandsToRun` gives the real ones.
 * What the user should know about them joins `project.notes`.
 */
export async function baseRules(
  { folders, project, revision }: RunContext,
  subject: Subject,
  doneWhen: string[] = [],
): Promise<Rules> {
  const { config } = project;
  const base = revision ?? (subject.kind === 'change' ? subject.snapshot?.base : null) ?? null;
  const changed = subject.kind === 'change' ? subject.files.map(({ path }) => path) : [];
  const notes = revision === undefined ? [] : noteTouchedRules(folders, project, changed);
  const guidelines = subject.kind === 'question' ? [] : await readGuidelines(folders, config, base, notes);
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
function closedAtShutdown(seatRegistry: SeatRegistry): SeatRegistry {
  const forget = onShutdown(() => seatRegistry.close());
  return { ...seatRegistry, close: () => seatRegistry.close().finally(forget) };
}
