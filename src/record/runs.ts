import { existsSync, mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { CouncilError, codeOf } from '../common/errors.ts';
import { count, oneLine } from '../common/text.ts';
import type { World } from '../common/world.ts';
import type { Folders } from '../config/folders.ts';
import { makeFolder, namesIn, PRIVATE_FOLDER, readStored, writeError } from './files.ts';
import { holderOf } from './lock.ts';
import type { RunSummary } from './summary.ts';

export interface RunPaths {
  folder: string;
  summary: string;
  lock: string;
  log: (name: string) => string;
}

export const REVIEW_LOG = 'review';

const RUN_ID = /^[0-9a-z]{11}$/;

export function hasRuns(folders: Folders): boolean {
  return existsSync(runsFolder(folders));
}

export function runsFolder(folders: Folders): string {
  return join(folders.stateFolder, 'runs');
}

export function pathsOf(folders: Folders, id: string): RunPaths {
  const folder = join(runsFolder(folders), id);
  return {
    folder,
    summary: join(folder, 'summary.json'),
    lock: join(folder, 'lock'),
    log: (name) => join(folder, `${name}.jsonl`),
  };
}

/** The time in base 36, so that ids sort by age and about six characters tell runs apart, then three random ones. */
export function runId(at: number, token: string): string {
  return Math.floor(at).toString(36).padStart(8, '0') + token.slice(-3);
}

/** Makes the folder of a new run, and gives its id. */
export function reserveRun({ folders, world }: { folders: Folders; world: World }): string {
  for (let at = world.now(); ; at++) {
    const id = runId(at, world.token());
    try {
      makeFolder(runsFolder(folders));
      mkdirSync(pathsOf(folders, id).folder, { mode: PRIVATE_FOLDER });
      return id;
    } catch (error) {
      if (codeOf(error) !== 'EEXIST' || !existsSync(pathsOf(folders, id).folder))
        throw writeError(error, runsFolder(folders));
    }
  }
}

export function startOf(id: string): number {
  return Number.parseInt(id.slice(0, 8), 36);
}

/** Newest first. */
export function runIds(folders: Folders): string[] {
  return namesIn(runsFolder(folders))
    .filter((name) => RUN_ID.test(name))
    .sort()
    .reverse();
}

/** Newest first. */
export function listRuns(
  folders: Folders,
  isWanted: (run: RunSummary) => boolean = () => true,
  limit?: number,
): RunSummary[] {
  const runs: RunSummary[] = [];
  for (const id of runIds(folders)) {
    if (runs.length === limit) break;
    const summary = readSummary(folders, id);
    if (summary && isWanted(summary)) runs.push(summary);
  }
  return runs;
}

/** The runs that began after this one, as all that are within it did. Newest first. */
export function listRunsAfter(folders: Folders, id: string): RunSummary[] {
  return runIds(folders).flatMap((other) => (other > id && readSummary(folders, other)) || []);
}

/** A review whose process was killed counts as interrupted. A workflow may wait between commands with no process. */
export function readSummary(folders: Folders, id: string): RunSummary | null {
  const paths = pathsOf(folders, id);
  const summary = readStored<RunSummary>(paths.summary);
  const isKilled = summary?.outcome === 'running' && isReview(folders, id) && workerOf(folders, id) === null;
  return isKilled ? { ...summary, outcome: 'interrupted' } : summary;
}

/** Whether the run's log holds turns of seats, rather than the steps of a workflow. */
export function isReview(folders: Folders, id: string): boolean {
  return existsSync(pathsOf(folders, id).log(REVIEW_LOG));
}

/** The id of the live process that holds the run. */
export function workerOf(folders: Folders, id: string): number | null {
  return holderOf(pathsOf(folders, id).lock);
}

/** Whether a live process holds the run, or any other lock of it, such as that of its fix. */
export function isLocked(folders: Folders, id: string): boolean {
  const { folder, lock } = pathsOf(folders, id);
  return namesIn(folder).some((name) => name.startsWith(basename(lock)) && holderOf(join(folder, name)) !== null);
}

/** The id of the run that a prefix names, or of the latest one with such a log. */
export function findRun(folders: Folders, prefix: string | null, log: string): string {
  const hasLog = (id: string): boolean => existsSync(pathsOf(folders, id).log(log));
  if (prefix === null) {
    const latest = runIds(folders).find(hasLog);
    if (latest) return latest;
    throw new CouncilError(`No ${log} is stored for this repository yet.`, 'Start one; `council --help` shows how.');
  }
  const id = matchRun(folders, prefix);
  if (hasLog(id)) return id;
  throw new CouncilError(`Run ${id} holds no ${log}.`, `\`council show ${id}\` says what it is and how to go on.`);
}

export function matchRun(folders: Folders, prefix: string): string {
  const wanted = prefix.trim().toLowerCase();
  const [id, ...others] = wanted === '' ? [] : runIds(folders).filter((name) => name.startsWith(wanted));
  if (!id) throw new CouncilError(`No stored run begins with "${oneLine(prefix, 40)}".`, '`council runs` lists them.');
  if (others.length > 0) {
    throw new CouncilError(
      `"${wanted}" begins ${count(others.length + 1, 'run')}, such as ${[id, ...others.slice(0, 3)].join(', ')}.`,
      'Give more of the id.',
    );
  }
  return id;
}
