// The one folder that a run can write, at the same path and in the same state for every run.

import { mkdirSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { isPresent } from '../../common/paths.ts';
import { IS_LINUX } from '../../process/system.ts';
import { CACHES } from '../../subject/checkout/copy.ts';
import { copyInto, isRealFolder, removeFolder } from '../folders.ts';
import { quote } from './confine.ts';
import { runIds } from './seal.ts';

/** What a folder of the box starts with. */
export interface Content {
  /** From the top of the box. */
  path: string;
  /** Folders whose files it shows. The first wins. */
  layers: string[];
  /** Too large to copy for each run. Without overlays its one layer must be council's own, and is read-only. */
  isDependency?: boolean;
}

/** Overlays cost nothing for any size of tree, and need Linux 5.11 or later. Copies work everywhere. */
export type Filling = 'overlay' | 'copy';

export interface Filled {
  /** Shell lines that go before the confined command, in the namespaces of `inNamespaces`. */
  mounts: string[];
  readOnly: string[];
  clear: () => Promise<void>;
}

const EMPTY_FOLDERS = ['tree', 'home', 'tmp', 'cache', 'shared', 'shm'];
const MEMORY = 'memory';

export function boxIn(site: string): string {
  return join(site, 'run', 'box');
}

/** Nothing that a run writes reaches a layer. */
export async function fillBox(site: string, filling: Filling, contents: Content[], bytes: number): Promise<Filled> {
  await removeFolder(join(site, 'run'));
  for (const name of EMPTY_FOLDERS) mkdirSync(join(boxIn(site), name), { recursive: true });
  return filling === 'overlay' ? overlay(site, contents, bytes) : copy(site, contents);
}

/** A command line that makes the mounts where only the run sees them, and then starts it. */
export function inNamespaces(mounts: string[], confined: string): string {
  if (!IS_LINUX) return confined;
  const [user, group] = runIds();
  const script = [
    'set -e',
    ...mounts,
    'cd /',
    `exec unshare --user --map-user=${user} --map-group=${group} ${confined}`,
  ].join('\n');
  // The library leaves System V's shared memory open, and a segment would outlive the run.
  return `unshare --user --map-root-user --mount --ipc /bin/sh -c ${quote(script)}`;
}

function overlay(site: string, contents: Content[], bytes: number): Filled {
  const links = join(site, 'run', 'layers');
  mkdirSync(links);
  // A script can read the table of mounts, where a layer's real name would give its side away.
  const table = contents.map(({ path, layers }, index) => {
    for (const [depth, layer] of layers.entries()) symlinkSync(layer, join(links, `${index}.${depth}`));
    const lower = layers.map((_, depth) => `layers/${index}.${depth}`).join(':');
    const target = join(boxIn(site), path).replace(/[\s\\]/g, (one) => (one > '~' ? one : octal(one)));
    const options = `lowerdir=${lower},upperdir=${MEMORY}/upper${index},workdir=${MEMORY}/work${index},userxattr`;
    return `overlay ${target} overlay ${options},X-mount.mkdir 0 0\n`;
  });
  writeFileSync(join(site, 'run', 'fstab'), table.join(''));
  mkdirSync(join(site, 'run', MEMORY));
  const folders = contents.flatMap((_, index) => [`upper${index}`, `work${index}`]);
  const made = [...folders, ...EMPTY_FOLDERS.map((name) => `box/${name}`)].map((name) => `${MEMORY}/${name}`);
  const mounts = [
    `cd ${quote(join(site, 'run'))}`,
    `mount -n -t tmpfs -o size=${bytes},nr_inodes=${Math.ceil(bytes / 8192)} tmpfs ${MEMORY}`,
    `mkdir -p ${made.join(' ')}`,
    `mount -n --bind ${MEMORY}/box box`,
    'mount -n --all --fstab fstab',
  ];
  return { mounts, readOnly: [], clear: () => removeFolder(join(site, 'run')) };
}

function octal(character: string): string {
  return `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`;
}

async function copy(site: string, contents: Content[]): Promise<Filled> {
  const box = boxIn(site);
  const moved: [from: string, to: string][] = [];
  for (const { path, layers, isDependency } of contents) {
    const place = join(box, path);
    mkdirSync(dirname(place), { recursive: true });
    for (const layer of layers.toReversed()) {
      if (isDependency) moved.push([layer, place]);
      else await copyInto(layer, place);
    }
  }
  for (const [index, [from, to]] of moved.entries()) {
    renameSync(from, to);
    if (to.endsWith('/node_modules')) linkCaches(to, join(box, 'cache', `node${index}`));
  }
  const clear = async (): Promise<void> => {
    try {
      for (const [from, to] of moved) if (isRealFolder(site, relative(site, to))) renameSync(to, from);
    } finally {
      await removeFolder(join(site, 'run'));
    }
  };
  return { mounts: [], readOnly: moved.map(([, to]) => to), clear };
}

/** Vitest does not start unless it can write there. */
function linkCaches(modules: string, folder: string): void {
  for (const name of CACHES) {
    mkdirSync(join(folder, name), { recursive: true });
    if (!isPresent(join(modules, name))) symlinkSync(join(folder, name), join(modules, name));
  }
}
