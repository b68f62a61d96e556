import { join } from 'node:path';
import { oneLine } from '../../common/text.ts';
import type { World } from '../../common/world.ts';
import type { Folders } from '../../config/folders.ts';
import { writeError, writeStored } from '../../record/files.ts';
import { holderOf, withLock } from '../../record/lock.ts';
import { appendToLog, createLog, readLog } from '../../record/log.ts';
import { findRun, pathsOf } from '../../record/runs.ts';
import type { RunSummary } from '../../record/summary.ts';
import { type Entry, type PairEvent, type PairStart, SEATS, type SeatName } from './events.ts';
import { judgePair } from './outcome.ts';
import { foldPair, type PairState } from './state.ts';

/** All that a step needs unless it asks a seat. A Venue is one. */
export interface Site {
  folders: Folders;
  world: World;
}

export function createPair({ folders, world }: Site, start: PairStart): void {
  const entry: Entry = { at: world.now(), events: [{ type: 'started', ...start }] };
  const paths = pathsOf(folders, start.id);
  try {
    createLog(paths.log('pair'), entry);
    writeStored(paths.summary, summaryOf(foldPair([entry])));
  } catch (error) {
    throw writeError(error, paths.folder);
  }
}

/** Null is the latest pair. */
export function readPair(folders: Folders, idOrPrefix: string | null): PairState {
  return foldPair(readLog<Entry>(pathsOf(folders, findRun(folders, idOrPrefix, 'pair')).log('pair')));
}

/** Decides on the latest state and appends, under a lock that is held for no longer, so that any terminal can take part. */
export function changePair(
  { folders, world }: Site,
  id: string,
  decide: (state: PairState) => PairEvent[],
): Promise<PairState> {
  const paths = pathsOf(folders, id);
  return withLock(paths.lock, () => {
    const entries = readLog<Entry>(paths.log('pair'));
    const before = foldPair(entries);
    const entry = { at: world.now(), events: decide(before) };
    if (entry.events.length === 0) return before;
    const state = foldPair([...entries, entry]);
    try {
      const log = appendToLog<Entry>(paths.log('pair'));
      try {
        log.append(entry);
      } finally {
        log.close();
      }
      writeStored(paths.summary, summaryOf(state));
    } catch (error) {
      throw writeError(error, paths.folder);
    }
    return state;
  });
}

/** Held by the one process that gives the seats their turns. */
export function driverLock(folders: Folders, id: string): string {
  return join(pathsOf(folders, id).folder, 'driver');
}

export function driverOf(folders: Folders, id: string): number | null {
  return holderOf(driverLock(folders, id));
}

export function notesFile(folders: Folders, id: string, seat: SeatName): string {
  return join(pathsOf(folders, id).folder, `${seat}-notes.md`);
}

/** A pair counts as running until both seats are harvested, so that its record is not pruned from under a worktree. */
function summaryOf(state: PairState): RunSummary {
  const { harvested } = state.seats.impl;
  const isOver = SEATS.every((seat) => state.seats[seat].harvested !== null);
  return {
    id: state.id,
    kind: 'pair',
    startedAt: state.startedAt,
    request: oneLine(state.task, 200),
    preset: null,
    subject: SEATS.map((seat) => state.seats[seat].participant.label).join(' + '),
    outcome: isOver && harvested ? judgePair(state, harvested).outcome : 'running',
    overridden: false,
    verdict: null,
    score: null,
    findings: state.verdicts.at(-1)?.findings.length ?? 0,
    parent: null,
  };
}
