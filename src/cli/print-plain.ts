import { relative, resolve } from 'node:path';
import { plain } from '../common/text.ts';
import type { Place } from '../config/place.ts';
import { projectRoot } from '../config/project-files.ts';

/** Prints the result of a `textOrJson` command. */
export function printTextOrJson(format: string, text: string, json: object): void {
  process.stdout.write(`${format === 'json' ? JSON.stringify({ format: 1, ...json }, null, 2) : plain(text)}\n`);
}

/** Prints the files that a command wrote, as paths from where the user stands. */
export function printWritten(format: string, place: Place, paths: readonly string[], next: string): void {
  const written = paths.map((path) => relative(place.cwd, resolve(projectRoot(place), path)));
  printTextOrJson(format, [...written.map((path) => `Wrote ${path}`), next].join('\n'), { written });
}
