import { randomInt } from 'node:crypto';
import { mkdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CouncilError } from '../../common/errors.ts';
import { secretFileKind } from '../../common/secret-files.ts';
import type { Config } from '../../config/config.ts';
import type { Folders } from '../../config/folders.ts';
import { hasPlaceFor } from '../../subject/checkout/copy.ts';
import { type Dependency, findInstalled, type Installed, isWithin } from '../../subject/checkout/dependencies.ts';
import { prepareTree } from '../../subject/checkout/prepare.ts';
import { commandLimits } from '../../subject/floor/environment.ts';
import type { Snapshot, Subject } from '../../subject/subject.ts';
import { openSnapshotObjects } from '../../subject/workspace/stored-tree.ts';
import { copyInto, isRealFolder, isTaken, removeFolder } from '../folders.ts';
import { defaultLimits } from '../limits.ts';
import { boxIn, type Content, type Filling } from '../sandbox/box.ts';
import { runInSandbox, type Sandbox } from '../sandbox/run.ts';
import { describeSandbox } from './environment.ts';
import { canLend, lend } from './lend.ts';
import { commitShared, maskFiles, type Part, type Sources, writeSources } from './sources.ts';
import { listEntries, setTimes } from './times.ts';

export interface ProverOrder {
  subject: Subject;
  folders: Folders;
  config: Config;
  setup: string | null;
}

export type SideName = 'base' | 'change';

export interface Side {
  /** The tree, which both sides may share. */
  folder: string;
  /** What this side adds to it. Each run gets a new copy, so that not even a file's ctime tells of its side. */
  own: string | null;
  /** Its dependencies and caches. */
  contents: Content[];
}

export interface Trees {
  sandbox: Sandbox;
  change: Side;
  base: Side | null;
  /** Why, if `base` is null. */
  withoutBase: string;
  /** The paths that both sides have, with different content. */
  modified: string[];
  /** Of every file. */
  time: Date;
}

type Sides = Pick<Trees, SideName> & Partial<Pick<Trees, 'withoutBase'>>;

interface Work extends ProverOrder {
  site: string;
  sources: Sources;
  installed: Installed;
  time: Date;
  signal: AbortSignal;
}

export async function prepareTrees(
  order: ProverOrder,
  snapshot: Snapshot,
  site: string,
  filling: Filling,
  signal: AbortSignal,
): Promise<Trees> {
  const { subject, folders, setup } = order;
  // In the past, so that whatever a run edits or builds is newer.
  const time = new Date(1000 * Math.floor(Date.now() / 1000 - 2));
  const [sources, installed] = await Promise.all([
    writeSources(subject, snapshot, folders, site),
    findInstalled(openSnapshotObjects(folders).root),
  ]);
  signal.throwIfAborted();
  await commitShared(sources);
  const work = { ...order, site, sources, installed, time, signal };
  const before = new Set(sources.base?.paths);
  const modified = sources.change.paths.filter((path) => before.has(path));
  const treesOf = async (sides: Sides): Promise<Trees> => {
    const layers = sides.change.contents.flatMap((content) => content.layers);
    const sandbox = await describeSandbox(site, filling, installed, folders, layers);
    return { withoutBase: 'There is no base to compare with.', ...sides, sandbox, modified, time };
  };
  if (!setup && filling === 'overlay' && installed.dependencies.every(canLend)) {
    const trees = await treesOf(await shareTree(work));
    if (await canMount(trees, signal)) return trees;
  }
  return treesOf(await buildTrees(work));
}

/** Not every file system can be a layer, nor a folder with a mount in it. */
async function canMount({ sandbox, change: { contents } }: Trees, signal: AbortSignal): Promise<boolean> {
  if (contents.length === 0) return true;
  const ending = await runInSandbox(sandbox, { command: 'true', contents, limits: defaultLimits(), signal }).catch(
    () => null,
  );
  signal.throwIfAborted();
  return ending !== null;
}

/** One tree for both sides, on the user's own dependencies. */
async function shareTree({ site, sources, installed, time }: Work): Promise<Sides> {
  const { shared, change, base } = sources;
  for (const { folder, paths } of [shared, change, ...(base ? [base] : [])]) {
    await maskFiles(folder, paths.filter(secretFileKind), sources.withheld);
    setTimes(folder, time);
  }
  const lent = new Map<Dependency, Content>();
  for (const one of installed.dependencies) lent.set(one, await lend(one, join(site, 'hiding', String(lent.size))));
  const sideOf = ({ folder }: Part): Side => {
    const parts = [shared.folder, folder];
    const fitting = [...lent].filter(([dependency]) => fits(dependency, parts));
    return { folder: shared.folder, own: folder, contents: fitting.map(([, content]) => content) };
  };
  return { change: sideOf(change), base: base && sideOf(base) };
}

function fits(dependency: Dependency, parts: string[]): boolean {
  return parts.some((part) => hasPlaceFor(dependency, part)) && parts.every((part) => !isTaken(part, dependency.path));
}

/** A whole tree for each side, with what `setup` installs and copies of the user's other dependencies. */
async function buildTrees(work: Work): Promise<Sides> {
  const { change, base } = work.sources;
  const buildBase = async (): Promise<Omit<Sides, 'change'>> => {
    try {
      return { base: base && (await buildTree(work, base)) };
    } catch (error) {
      // The change may bring what `setup` needs.
      if (!(error instanceof CouncilError) || work.signal.aborted) throw error;
      return { base: null, withoutBase: `The base could not be prepared. ${error.message}` };
    }
  };
  // By lot, since files keep the time at which they were made.
  const early = randomInt(2) === 0 ? await buildBase() : null;
  return { change: await buildTree(work, change), ...(early ?? (await buildBase())) };
}

async function buildTree({ site, sources, installed, config, setup, time, signal }: Work, own: Part): Promise<Side> {
  // Where it will run, since builds and installers write that path into their files.
  const place = join(boxIn(site), 'tree');
  await removeFolder(place);
  for (const { folder } of [sources.shared, own]) await copyInto(folder, place);
  const absent = installed.dependencies.filter(({ path }) => !isTaken(place, path));
  const prepared = await prepareTree({ ...commandLimits(config), installed, setup, folder: place, signal });
  if ('broken' in prepared) {
    throw new CouncilError(`${prepared.broken.reason}\n${prepared.output}`, prepared.broken.remedy);
  }
  const found = [...absent, ...(await findInstalled(place)).dependencies].map(({ path }) => path);
  const present = [...new Set(found)].filter((path) => isRealFolder(place, path));
  const paths = present.filter((path) => !present.some((outer) => outer !== path && isWithin(path, outer)));
  const contents = paths.map((path, index): Content => {
    const layer = join(`${own.folder}.dependencies`, String(index));
    mkdirSync(dirname(layer), { recursive: true });
    renameSync(join(place, path), layer);
    return { path: join('tree', path), layers: [layer], isDependency: true };
  });
  // `setup` may have added some, such as a copy of the user's `.env`.
  await maskFiles(place, listEntries(place, ['.git']).filter(secretFileKind), sources.withheld);
  setTimes(place, time);
  const folder = `${own.folder}.tree`;
  renameSync(place, folder);
  return { folder, own: null, contents };
}
