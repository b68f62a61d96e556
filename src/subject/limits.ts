import { CouncilError } from '../common/errors.ts';
import { oneLine } from '../common/text.ts';
import type { SubjectFile } from './subject.ts';

const MEGABYTE = 2 ** 20;

/** A larger file is never read whole, unless `max_bytes` is larger still. */
export const LARGE_FILE = 32 * MEGABYTE;

export interface Sized {
  path: string;
  size: number;
}

/** Refuses more text than `limit`. What is too large is never skipped: the gate would pass without it. */
export function requireWithin(limit: number, files: Sized[]): void {
  const total = files.reduce((sum, { size }) => sum + size, 0);
  if (total <= limit) return;
  const largest = files
    .toSorted((a, b) => b.size - a.size)
    .slice(0, 3)
    .map(({ path, size }) => `${oneLine(path, 100)} (${formatSize(size)})`);
  throw new CouncilError(
    `There is too much to review: ${formatSize(total)} of text, and the limit is ${formatSize(limit)}. Largest: ${largest.join(', ')}.`,
    'Narrow it with --path, --staged, --commit, --base or --file, list files under `exclude` in council.config.yaml, ' +
      `or raise the limit (max_bytes) with --max-bytes ${Math.ceil((total * 1.2) / MEGABYTE)}MB.`,
  );
}

/** The bytes of a file's diff. */
export function sizeOf({ path, hunks }: SubjectFile): Sized {
  let size = 0;
  for (const { lines } of hunks) for (const line of lines) size += Buffer.byteLength(line) + 1;
  return { path, size };
}

export function formatSize(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(2))} ${['bytes', 'KB', 'MB', 'GB'][power]}`;
}
