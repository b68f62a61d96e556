import { relative, resolve } from 'node:path';
import type { Place } from '../config/place.ts';
import { projectRoot } from '../config/project-files.ts';
import { print } from './print.ts';

/** Prints the result of a `textOrJson` command. */
export function printTextOrJson(format: string, text: string, json: object): void {
  print({ format }, json, () => [text]);
}

/** Prints the files that a command wrote, as paths from where the user stands. */
export function printWritten(format: string, place: Place, paths: readonly string[], next: string): void {
  const written = paths.map((path) => relative(place.cwd, resolve(projectRoot(place), path)));
  printTextOrJson(format, [...written.map((path) => `Wrote ${path}`), next].join('\n'), { written });
}
