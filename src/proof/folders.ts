import { lstatSync, mkdirSync, type Stats, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { SYSTEM_SHELL } from '../process/tree.ts';

/** Adds the files of `from` to `to`, with their modes and times. Node's own copy takes ten times as long. */
export async function copyInto(from: string, to: string): Promise<void> {
  mkdirSync(to, { recursive: true });
  await execa('cp', ['-pPRf', `${from}/.`, to], { ...SYSTEM_SHELL, reject: true });
}

/** Also one whose folders were made read-only, as Go does and as any script may. */
export async function removeFolder(folder: string): Promise<void> {
  try {
    await rm(folder, { recursive: true, force: true });
  } catch {
    await execa('/bin/sh', ['-c', 'chmod -R u+rwX "$0"; rm -rf "$0"', folder], { ...SYSTEM_SHELL, reject: true });
  }
}

export function writeInto(folder: string, path: string, content: string | Uint8Array, mode = 0o755): void {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), content, { mode });
}

/** Whether something has this path, or a file or link is on the way to it. */
export function isTaken(folder: string, path: string): boolean {
  return findEntry(folder, path) !== undefined;
}

export function isRealFolder(folder: string, path: string): boolean {
  return findEntry(folder, path)?.isDirectory() ?? false;
}

export function isRealFile(folder: string, path: string): boolean {
  const parent = dirname(path);
  return (parent === '.' || isRealFolder(folder, parent)) && (findEntry(folder, path)?.isFile() ?? false);
}

/** The entry at `path`, or the first on the way that is no folder. A tree's links may lead anywhere. */
function findEntry(folder: string, path: string): Stats | undefined {
  const [name = '', ...rest] = path.split('/');
  const stats = lstatSync(join(folder, name), { throwIfNoEntry: false });
  return stats?.isDirectory() && rest.length > 0 ? findEntry(join(folder, name), rest.join('/')) : stats;
}
