import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { CouncilError, codeOf } from '../../common/errors.ts';
import { count } from '../../common/text.ts';
import { DEFAULTS } from '../../config/config-schema.ts';
import type { Folders } from '../../config/folders.ts';
import { loadProject, type Project, type ProjectOptions } from '../../config/project.ts';
import { tryGit } from '../../git/run.ts';
import { scriptFolders } from '../registry.ts';
import { examineSeats } from './examine-seats.ts';
import { type Diagnosis, type Health, isOlder, type SeatHealth } from './health.ts';

/** The first with `rev-parse --path-format`. */
const OLDEST_GIT = '2.31';

/** Looks at everything that a run needs. A broken configuration is one more finding, and the defaults stand in for it. */
export async function diagnose(options: ProjectOptions, live: boolean): Promise<Diagnosis> {
  const { folders } = options;
  const [project, configuration] = await checkConfiguration(options);
  const [seats, git] = await Promise.all([
    examineSeats({
      config: project?.config ?? DEFAULTS,
      folders: scriptFolders(folders, project?.configFile ?? null),
      untrusted: project?.untrusted.flatMap(({ seat }) => seat ?? []) ?? [],
      live,
    }),
    checkGit(folders),
  ]);
  const checks = [checkSeatRegistry(seats), git, configuration, checkState(folders)];
  return { format: 1, ok: [...seats, ...checks].every(({ status }) => status !== 'problem'), seats, checks };
}

async function checkConfiguration(options: ProjectOptions): Promise<[Project | null, Health]> {
  const name = 'configuration';
  let project: Project | null = null;
  try {
    project = await loadProject(options);
    const presets = (await project.presets()).all();
    const untrusted = project.untrusted.map(({ key }) => key).join(', ');
    return untrusted
      ? [project, { name, status: 'warning', detail: `valid, but not trusted: ${untrusted}`, fix: 'council trust' }]
      : [project, { name, status: 'ok', detail: `valid, with ${count(presets.length, 'preset')}`, fix: null }];
  } catch (error) {
    if (!(error instanceof CouncilError)) throw error;
    return [project, { name, status: 'problem', detail: error.message, fix: error.remedy }];
  }
}

function checkSeatRegistry(seats: readonly SeatHealth[]): Health {
  const name = 'seats';
  const ready = seats.filter(({ status, logged_in }) => status === 'ok' || (status === 'warning' && logged_in));
  return ready.length > 0
    ? { name, status: 'ok', detail: `ready: ${ready.map((seat) => seat.name).join(', ')}`, fix: null }
    : { name, status: 'problem', detail: 'no seat is ready', fix: 'Set up any one of the seats above.' };
}

async function checkGit({ cwd, repository }: Folders): Promise<Health> {
  const name = 'git';
  const version = /\d+(\.\d+)+/.exec((await tryGit(cwd, ['--version'])) ?? '')?.[0];
  if (!version || isOlder(version, OLDEST_GIT)) {
    const fix = `Install git ${OLDEST_GIT} or later from https://git-scm.com/downloads`;
    return { name, status: 'problem', detail: version ? `${version} is too old` : 'not installed', fix };
  }
  const where = repository ? `in ${repository.root}` : 'outside a repository, so only files, patches and questions';
  return { name, status: 'ok', detail: `${version}, ${where}`, fix: null };
}

function checkState({ stateFolder }: Folders): Health {
  const name = 'state';
  try {
    mkdirSync(stateFolder, { recursive: true, mode: 0o700 });
    rmSync(mkdtempSync(join(stateFolder, 'doctor-')), { recursive: true });
    return { name, status: 'ok', detail: `kept in ${stateFolder}`, fix: null };
  } catch (error) {
    const detail = `${stateFolder} cannot be written (${codeOf(error)}), so runs will not be kept`;
    return { name, status: 'problem', detail, fix: 'Set COUNCIL_HOME to a folder that you can write.' };
  }
}
