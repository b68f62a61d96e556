import { realWorld, type World } from '../common/world.ts';
import type { Config } from '../config/config.ts';
import type { Folders } from '../config/folders.ts';
import { loadProject, type Project, type ProjectOptions } from '../config/project.ts';
import { Lifetime } from '../process/lifetime.ts';
import type { RecordSite } from '../record/journal.ts';
import { CATALOGUE } from '../seats/catalogue.ts';
import { createSeatRegistry, scriptFolders } from '../seats/registry.ts';
import { scriptedSeatRegistry } from '../seats/scripted/seat.ts';
import type { SeatRegistry } from '../seats/seat.ts';
import type { Rules } from './events.ts';
import { ConversationPool } from './turns/conversation-pool.ts';
import { WorkspaceCache } from './workspace-cache.ts';

/** What every run works with. Whatever is opened for it is closed when its lifetime ends. */
export interface RunContext extends RecordSite {
  project: Project;
  seatRegistry: SeatRegistry;
  workspaces: WorkspaceCache;
  conversations: ConversationPool;
  lifetime: Lifetime;
  /** The commit that the project's files came from; absent for the working tree. */
  revision?: string | null;
  /** The seats are the demo's scripted voices. */
  scripted: boolean;
}

export interface ContextOptions {
  folders: Folders;
  configFile?: string;
  trust?: ProjectOptions['trust'];
  /** A gate's base. See loadProject. */
  revision?: string | null;
  flags?: Partial<Config>;
  /** The context ends with this. Without it, with the command. */
  within?: Lifetime;
  scripted?: boolean;
  /** In place of the configured seats, for the demo and tests. */
  seatRegistry?: SeatRegistry;
  world?: World;
}

export async function openContext(options: ContextOptions): Promise<RunContext> {
  const { folders, revision, world = realWorld, scripted = false } = options;
  const project = await loadProject(options);
  const seatRegistry = options.seatRegistry ?? (scripted ? scriptedSeatRegistry(0) : trustedSeats(folders, project));
  const lifetime = new Lifetime(options.within);
  lifetime.onEnd(() => seatRegistry.close());
  const workspaces = new WorkspaceCache(folders, lifetime);
  const conversations = new ConversationPool(seatRegistry);
  return { folders, project, seatRegistry, workspaces, conversations, lifetime, world, revision, scripted };
}

/** The context of a stored run that goes on: the rules of its revision, and its `--config` and `--effort` unless others are given. */
export function reopenContext(source: Rules['source'], options: ContextOptions): Promise<RunContext> {
  const configFile = options.configFile ?? source?.configFile ?? undefined;
  const flags = { effort: source?.effort, ...options.flags };
  return openContext({ ...options, configFile, flags, revision: source?.revision });
}

/** Every way to a seat goes through here, so none that the checkout defines can start before it is trusted. */
function trustedSeats(folders: Folders, project: Project): SeatRegistry {
  const seats = createSeatRegistry(project.config, scriptFolders(folders, project.configFile));
  return {
    ...seats,
    seat(name) {
      project.requireTrust({ seats: [name] });
      return seats.seat(name);
    },
    // A vendor's CLI stays listed, so that a run says why it cannot sit and does not pass over it in silence.
    async detect() {
      const isTrusted = (name: string): boolean => project.untrusted.every(({ seat }) => seat !== name);
      return (await seats.detect()).filter((name) => CATALOGUE.get(name)?.setup || isTrusted(name));
    },
  };
}
