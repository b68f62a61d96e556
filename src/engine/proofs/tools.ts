import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { oneLine } from '../../common/text.ts';
import type { Folders } from '../../config/folders.ts';
import { findProgram } from '../../process/find-program.ts';
import { findInstalled } from '../../subject/checkout/dependencies.ts';

const PROGRAMS = 'python3 ruby php perl java mvn gradle dotnet go cargo cc c++ make cmake meson bun deno'.split(' ');
/** What loads a project's source with its dependencies, where plain Node or Python cannot. */
const RUNNERS = 'tsx vite-node vitest jest mocha ts-node jiti esbuild tsc babel python pytest'.split(' ');
const MOST_PLACES = 3;

/** What a script can run with. A seat cannot see this for itself: its workspace holds nothing that git ignores. */
export async function describeProofTools({ repository }: Folders): Promise<string> {
  const { dependencies = [] } = repository ? await findInstalled(repository.root) : {};
  const programs = PROGRAMS.filter((name) => findProgram(name));
  const nearest = dependencies.toSorted((a, b) => a.path.length - b.path.length);
  const runners = RUNNERS.flatMap((name) => {
    const places = nearest.flatMap(({ path, source, ecosystem }) => {
      const bin = ecosystem === 'node' ? '.bin' : 'bin';
      return existsSync(join(source, bin, name)) ? `${path}/${bin}/${name}` : [];
    });
    return places.slice(0, MOST_PLACES);
  });
  const named = (paths: string[]): string => oneLine(paths.join(', '), 600);
  return [
    `${process.platform}, with ${[`node ${process.versions.node}`, ...programs].join(', ')}`,
    dependencies.length > 0
      ? `installed: ${named(nearest.slice(0, MOST_PLACES * 2).map(({ path }) => path))}`
      : 'no dependency is installed',
    ...(runners.length > 0 ? [`among them ${named(runners)}`] : []),
    // The command itself needs a Unix socket, which the sandbox closes.
    ...(runners.some((path) => path.endsWith('/tsx')) ? ['run tsx as `node --import tsx`'] : []),
  ].join('; ');
}
