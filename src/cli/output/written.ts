import { relative, resolve } from 'node:path';
import type { Place } from '../../config/place.ts';
import { projectRoot } from '../../config/project-files.ts';
import { print } from './print.ts';

/** Prints the files that a command wrote, as paths from where the user stands. */
export function printWritten(format: string, place: Place, paths: readonly string[], next: string): void {
  const written = paths.map((path) => relative(place.cwd, resolve(projectRoot(place), path)));
  print({ format }, { written }, () => [...written.map((path) => `Wrote ${path}`), next]);
}
