import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../common/hash.ts';
import type { Folders } from '../config/folders.ts';
import { readStored, writeError, writeStored } from './files.ts';
import { pathsOf } from './runs.ts';

/** Names a run under any key, so that it is found again without listing runs. A run that was not stored is not named. */
export async function setPointer(folders: Folders, key: string, run: string): Promise<void> {
  if (!isStored(folders, run)) return;
  try {
    writeStored(pathOf(folders, key), { run });
  } catch (error) {
    throw writeError(error, pointersFolder(folders));
  }
}

/** Null also when the run has been pruned. */
export async function getPointer(folders: Folders, key: string): Promise<string | null> {
  return pointedRun(folders, pathOf(folders, key));
}

export function pointersFolder(folders: Folders): string {
  return join(folders.stateFolder, 'pointers');
}

export function pointedRun(folders: Folders, file: string): string | null {
  const pointer = readStored<{ run: string }>(file);
  return pointer && isStored(folders, pointer.run) ? pointer.run : null;
}

function isStored(folders: Folders, run: string): boolean {
  return existsSync(pathsOf(folders, run).folder);
}

function pathOf(folders: Folders, key: string): string {
  return join(pointersFolder(folders), `${digest(key)}.json`);
}
