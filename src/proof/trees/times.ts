import { lutimesSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';

/** Every entry below `folder`, except what is in `skipped` or behind a link. */
export function listEntries(folder: string, skipped: string[] = [], prefix = ''): string[] {
  return readdirSync(join(folder, prefix), { withFileTypes: true }).flatMap((entry) => {
    const path = posix.join(prefix, entry.name);
    if (skipped.includes(path) || path.includes('\uFFFD')) return [];
    return entry.isDirectory() ? [path, ...listEntries(folder, skipped, path)] : [path];
  });
}

/** One time for all files: it tells no side from the other, and to a build tool what `setup` built is up to date. */
export function setTimes(folder: string, time: Date): void {
  for (const path of ['', ...listEntries(folder)]) lutimesSync(join(folder, path), time, time);
}
