import { closeSync, fstatSync, mkdirSync, openSync, readdirSync, readFileSync, readSync } from 'node:fs';
import { dirname } from 'node:path';
import { writeFileSync } from 'atomically';
import { CouncilError, codeOf, EXIT, messageOf } from '../common/errors.ts';
import { parseJson } from '../common/json.ts';
import type { Move } from '../config/state-folder/moves.ts';
import { pathReviver } from '../config/state-folder/moves.ts';

/** The version of everything in the record. */
export const FORMAT = 1;

export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;

const CAUSES: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file size limit is reached',
  EROFS: 'the file system is read-only',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  ENOTDIR: 'a file stands where a folder should be',
};

export function makeFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
}

/** Readers see the old content or the new, never a part. */
export function replaceFile(path: string, text: string): void {
  makeFolder(dirname(path));
  writeFileSync(path, text, { mode: PRIVATE_FILE, timeout: 200 });
}

export function writeStored(path: string, value: object): void {
  replaceFile(path, `${JSON.stringify({ format: FORMAT, ...value })}\n`);
}

/** What `writeStored` wrote; null when the file is absent or damaged. */
export function readStored<T>(path: string, moves?: readonly Move[]): T | null {
  const stored = parseLine<T & { format: number }>(readText(path) ?? '', moves);
  if (!stored) return null;
  const { format, ...value } = stored;
  requireFormat(format, path);
  return value as T;
}

export function readText(path: string, encoding: BufferEncoding = 'utf8'): string | null {
  return unlessAbsent(() => readFileSync(path, encoding));
}

export function namesIn(folder: string): string[] {
  return unlessAbsent(() => readdirSync(folder)) ?? [];
}

/** A JSON object, with its paths as they are after the `moves`; null for anything else. */
export function parseLine<T>(line: string, moves?: readonly Move[]): T | null {
  return line.startsWith('{') ? ((parseJson(line, pathReviver(moves)) as T | undefined) ?? null) : null;
}

export function requireFormat(format: number, path: string): void {
  if (format > FORMAT) {
    throw new CouncilError(
      `${path} was written by a newer council (format ${format}; this one reads ${FORMAT}).`,
      'Update council to read it.',
    );
  }
}

/** A system error from writing under `path`, as one that the user can act on. */
export function writeError(error: unknown, path: string): CouncilError {
  if (error instanceof CouncilError) return error;
  const isConfined = ['EROFS', 'EACCES', 'EPERM'].includes(codeOf(error) ?? '');
  const viaMcp = isConfined ? " From an agent's sandbox, go through `council mcp`." : '';
  return new CouncilError(
    `Cannot write the record at ${path}: ${CAUSES[codeOf(error) ?? ''] ?? messageOf(error)}.`,
    `Make room there (\`council runs prune\`) or make it writable, or set COUNCIL_HOME to a folder that is.${viaMcp}`,
    EXIT.inconclusive,
  );
}

export function unlessAbsent<T>(read: () => T): T | null {
  try {
    return read();
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return null;
    throw new CouncilError(
      `Cannot read the record: ${messageOf(error)}.`,
      'Make it readable, or set COUNCIL_HOME to another folder.',
      EXIT.inconclusive,
    );
  }
}

/** The bytes of a file from `start` on; none when it is absent. */
export function readFrom(path: string, start: number): Buffer {
  const file = unlessAbsent(() => openSync(path, 'r'));
  if (file === null) return Buffer.alloc(0);
  try {
    const bytes = Buffer.allocUnsafe(Math.max(0, fstatSync(file).size - start));
    return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, start));
  } finally {
    closeSync(file);
  }
}
