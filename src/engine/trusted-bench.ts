import type { Place } from '../config/place.ts';
import type { Project } from '../config/project.ts';
import type { Bench } from '../seats/seat.ts';

/** Every way to a seat goes through here, so none that the checkout defines can start before it is trusted. */
export function trustedBench(place: Place, project: Project): Bench {
  let bench: Bench | undefined;
  const loaded = (): Bench => {
    if (!bench) throw new Error('The bench is used before it is loaded.');
    return bench;
  };
  return {
    async load() {
      const { createBench, scriptFolders } = await import('../seats/bench.ts');
      bench ??= createBench(project.config, scriptFolders(place, project.configFile));
    },
    seat(name) {
      project.requireTrust({ seats: [name] });
      return loaded().seat(name);
    },
    detect: () => loaded().detect(),
    close: async () => bench?.close(),
  };
}
