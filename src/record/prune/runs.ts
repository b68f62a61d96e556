import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Folders } from '../../config/folders.ts';
import { namesIn, writeError } from '../files.ts';
import { tryLock } from '../lock.ts';
import { pointedRun, pointersFolder } from '../pointers.ts';
import { isLocked, pathsOf, runIds, startOf } from '../runs.ts';

/** The runs beyond the newest `keep` that began before `before`, and that are neither `inUse` nor held by a process. */
export function prunableRuns(
  folders: Folders,
  { keep, before, inUse }: { keep: number; before: number; inUse: ReadonlySet<string> },
): string[] {
  return runIds(folders)
    .slice(keep)
    .filter((id) => startOf(id) < before && !inUse.has(id) && !isLocked(folders, id));
}

/** Removes the runs that no process has opened meanwhile, and the pointers to them. Gives those that are gone. */
export function removeRuns(folders: Folders, ids: readonly string[]): string[] {
  try {
    for (const id of ids) {
      const { folder, lock } = pathsOf(folders, id);
      const release = tryLock(lock);
      if (release) rmSync(folder, { recursive: true, force: true });
      release?.();
    }
    for (const name of namesIn(pointersFolder(folders))) {
      const file = join(pointersFolder(folders), name);
      if (name.endsWith('.json') && pointedRun(folders, file) === null) rmSync(file, { force: true });
    }
  } catch (error) {
    throw writeError(error, folders.stateFolder);
  }
  return ids.filter((id) => !existsSync(pathsOf(folders, id).folder));
}
