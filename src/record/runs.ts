import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CouncilError } from '../common/errors.ts';
import { count, oneLine } from '../common/text.ts';
import type { Folders } from '../config/folders.ts';
import { namesIn, readStored } from './files.ts';
import { holderOf } from './lock.ts';
import type { RunSummary } from './summary.ts';

/** Which events a run's log holds: a review's, or those of a workflow's own state machine. */
export type LogName = 'review' | 'phase' | 'pair';

export interface Workflow {
  id: string;
  kind: 'phase' | 'pair';
}

interface RunPaths {
  folder: string;
  summary: string;
  lock: string;
  log: (name: LogName) => string;
}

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

/** Newest first. A run whose process was killed is listed as interrupted. */
export async function listRuns(folders: Folders, only: { limit?: number; kind?: string } = {}): Promise<RunSummary[]> {
  const runs: RunSummary[] = [];
  for (const id of runIds(folders)) {
    if (runs.length === only.limit) break;
    const paths = pathsOf(folders, id);
    const summary = readStored<RunSummary>(paths.summary);
    if (!summary || (only.kind !== undefined && summary.kind !== only.kind)) continue;
    // A workflow waits between commands with no process, and is still running.
    const killed = summary.outcome === 'running' && existsSync(paths.log('review')) && holderOf(paths.lock) === null;
    runs.push(killed ? { ...summary, outcome: 'interrupted' } : summary);
  }
  return runs;
}

/** The id of the run that a prefix names, or of the latest one with such a log. */
export function findRun(folders: Folders, prefix: string | null, log: LogName): string {
  const hasLog = (id: string): boolean => existsSync(pathsOf(folders, id).log(log));
  if (prefix === null) {
    const latest = runIds(folders).find(hasLog);
    if (latest) return latest;
    throw new CouncilError(`No ${log} is stored for this repository yet.`, 'Start one; `council --help` shows how.');
  }
  const id = matchRun(folders, prefix);
  if (hasLog(id)) return id;
  const kind = workflowKind(folders, id);
  throw new CouncilError(
    `Run ${id} holds no ${log}.`,
    kind
      ? `It is a ${kind} run: \`council show ${id}\` says how to go on.`
      : '`council runs` shows the kind of each run.',
  );
}

/** The phase run or pair that a prefix names, or that the latest run belongs to. A builder's turns stand for theirs. */
export function findWorkflow(folders: Folders, prefix: string | null): Workflow | null {
  const named = prefix === null ? runIds(folders)[0] : matchRun(folders, prefix);
  if (named === undefined) return null;
  const summary = readStored<RunSummary>(pathsOf(folders, named).summary);
  const id = ((prefix === null || summary?.outcome === 'built') && summary?.parent) || named;
  const kind = workflowKind(folders, id);
  return kind && { id, kind };
}

function workflowKind(folders: Folders, id: string): Workflow['kind'] | null {
  return (['phase', 'pair'] as const).find((log) => existsSync(pathsOf(folders, id).log(log))) ?? null;
}

function matchRun(folders: Folders, prefix: string): string {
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
