import { fileURLToPath } from 'node:url';

/** The path of a file that ships with the package. This file and the bundle's chunks both sit one folder below the root. */
export function assetPath(relative: string): string {
  return fileURLToPath(new URL(`../${relative}`, import.meta.url));
}
