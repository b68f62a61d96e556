import { mkdirSync, rmSync } from 'node:fs';
import { CouncilError, codeOf } from '../common/errors.ts';
import type { World } from '../common/world.ts';
import type { Folders } from '../config/folders.ts';
import { makeFolder, PRIVATE_FOLDER, writeError, writeStored } from './files.ts';
import { holderOf, tryLock } from './lock.ts';
import { appendToLog, createLog, type LogWriter, readLog } from './log.ts';
import { type LogName, pathsOf, runId, runsFolder } from './runs.ts';
import type { RunSummary } from './summary.ts';

/** A stored run that this process alone may write to, whatever its events are. */
export interface HeldRun<Event> extends LogWriter<Event> {
  id: string;
  /** What the log held when it was opened. */
  events: Event[];
  summarize(summary: RunSummary): void;
}

/** Stores a new run. `first` makes its first event from its id. */
export function createRun<Event extends object>(
  folders: Folders,
  log: LogName,
  world: World,
  first: (id: string) => Event,
): HeldRun<Event> {
  let id: string | undefined;
  try {
    id = reserveId(folders, world);
    createLog(pathsOf(folders, id).log(log), first(id));
    return holdRun(folders, id, log);
  } catch (error) {
    if (id) rmSync(pathsOf(folders, id).folder, { recursive: true, force: true });
    throw writeError(error, runsFolder(folders));
  }
}

/** Refuses a run that a live process holds. */
export function holdRun<Event>(folders: Folders, id: string, log: LogName): HeldRun<Event> {
  const paths = pathsOf(folders, id);
  const release = tryLock(paths.lock);
  if (!release) {
    throw new CouncilError(
      `Run ${id} is open in process ${holderOf(paths.lock)}.`,
      `Act on it there, or end that command first.${log === 'review' ? ` \`council show ${id}\` reads it meanwhile.` : ''}`,
    );
  }
  try {
    const events = readLog<Event>(paths.log(log));
    const writer = appendToLog<Event>(paths.log(log));
    return {
      id,
      events,
      append: (event) => explained(paths.folder, () => writer.append(event)),
      summarize: (summary) => explained(paths.folder, () => writeStored(paths.summary, summary)),
      close() {
        writer.close();
        release();
      },
    };
  } catch (error) {
    release();
    throw writeError(error, paths.folder);
  }
}

function reserveId(folders: Folders, world: World): string {
  makeFolder(runsFolder(folders));
  for (let at = world.now(); ; at++) {
    const id = runId(at, world.token());
    try {
      mkdirSync(pathsOf(folders, id).folder, { mode: PRIVATE_FOLDER });
      return id;
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
    }
  }
}

function explained(folder: string, write: () => void): void {
  try {
    write();
  } catch (error) {
    throw writeError(error, folder);
  }
}
