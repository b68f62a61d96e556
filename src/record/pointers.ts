import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../common/hash.ts';
import type { Place } from '../config/place.ts';
import { readStored, writeError, writeStored } from './files.ts';
import { pathsOf } from './runs.ts';

/** Names a run under any key, so that it is found again without listing runs. A run that was not stored is not named. */
export async function setPointer(place: Place, key: string, run: string): Promise<void> {
  if (!isStored(place, run)) return;
  try {
    writeStored(pathOf(place, key), { run });
  } catch (error) {
    throw writeError(error, pointersFolder(place));
  }
}

/** Null also when the run has been pruned. */
export async function getPointer(place: Place, key: string): Promise<string | null> {
  return pointedRun(place, pathOf(place, key));
}

export function pointersFolder(place: Place): string {
  return join(place.stateFolder, 'pointers');
}

export function pointedRun(place: Place, file: string): string | null {
  const pointer = readStored<{ run: string }>(file);
  return pointer && isStored(place, pointer.run) ? pointer.run : null;
}

function isStored(place: Place, run: string): boolean {
  return existsSync(pathsOf(place, run).folder);
}

function pathOf(place: Place, key: string): string {
  return join(pointersFolder(place), `${digest(key)}.json`);
}
