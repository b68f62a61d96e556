import type { Folders } from '../config/folders.ts';
import type { Project } from '../config/project.ts';
import type { SeatRegistry } from '../seats/seat.ts';

/** Every way to a seat goes through here, so none that the checkout defines can start before it is trusted. */
export function trustedSeatRegistry(folders: Folders, project: Project): SeatRegistry {
  let seatRegistry: SeatRegistry | undefined;
  const loaded = (): SeatRegistry => {
    if (!seatRegistry) throw new Error('The bench is used before it is loaded.');
    return seatRegistry;
  };
  return {
    async load() {
      const { createSeatRegistry, scriptFolders } = await import('../seats/registry.ts');
      seatRegistry ??= createSeatRegistry(project.config, scriptFolders(folders, project.configFile));
    },
    seat(name) {
      project.requireTrust({ seats: [name] });
      return loaded().seat(name);
    },
    detect: () => loaded().detect(),
    close: async () => seatRegistry?.close(),
  };
}
