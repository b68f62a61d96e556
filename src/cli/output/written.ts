import { relative, resolve } from 'node:path';
import type { Folders } from '../../config/folders.ts';
import { projectRoot } from '../../config/project-files.ts';
import { print } from './print.ts';

/** Prints the files that a command wrote, as paths from where the user stands. */
export function printWritten(format: string, folders: Folders, paths: readonly string[], next: string): void {
  const written = paths.map((path) => relative(folders.cwd, resolve(projectRoot(folders), path)));
  print({ format }, { written }, () => [...written.map((path) => `Wrote ${path}`), next]);
}
