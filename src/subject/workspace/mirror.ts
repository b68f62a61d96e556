import { lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { posix } from 'node:path';
import { codeOf } from '../../common/errors.ts';
import type { Lease } from './lease.ts';

const FORMAT = 2;
// A name that this file system cannot hold, or holds already in another letter case.
const UNFIT_NAME = new Set(['EEXIST', 'ENOTDIR', 'EISDIR', 'ENAMETOOLONG', 'EINVAL', 'EILSEQ', 'ENOENT']);

export interface Mirror {
  /** Whether the folder holds this file already, untouched. */
  has(name: string): boolean;
  write(name: string, content: string | Uint8Array): void;
  /** Remembers the folder's state for the next run. */
  save(): void;
}

/**
 * Clears a leased folder of all but the `wanted` files (names, each with a key for its content) that an earlier run
 * wrote and nobody has touched since. A file's change time tells: no program can set it back.
 */
export function openMirror({ folder, manifest }: Lease, wanted: Map<string, string>): Mirror {
  const earlier = readManifest(manifest);
  const stamps = new Map<string, string>();
  const folders = new Set(['.']);
  let isChanged = false;

  function stampOf(name: string): string {
    const { size, ctimeMs } = lstatSync(`${folder}/${name}`);
    return `${wanted.get(name)} ${size} ${ctimeMs}`;
  }

  function sweep(prefix: string): void {
    for (const entry of readdirSync(`${folder}/${prefix}`, { withFileTypes: true })) {
      const name = prefix + entry.name;
      const kept = stamps.size;
      const stamp = earlier.get(name);
      if (entry.isDirectory()) sweep(`${name}/`);
      else if (entry.isFile() && stamp === stampOf(name)) stamps.set(name, stamp);
      if (stamps.size === kept) rmSync(`${folder}/${name}`, { recursive: true, force: true });
    }
  }

  function write(name: string, content: string | Uint8Array): void {
    try {
      const parent = posix.dirname(name);
      if (!folders.has(parent)) mkdirSync(`${folder}/${parent}`, { recursive: true });
      folders.add(parent);
      writeFileSync(`${folder}/${name}`, content, { flag: 'wx' });
      if (manifest) stamps.set(name, stampOf(name));
      isChanged = true;
    } catch (error) {
      if (!UNFIT_NAME.has(codeOf(error) ?? '')) throw error;
    }
  }

  function save(): void {
    if (manifest && isChanged) writeFileSync(manifest, JSON.stringify({ format: FORMAT, files: [...stamps] }));
  }

  if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) rmSync(folder, { force: true });
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  sweep('');
  return { has: (name) => stamps.has(name), write, save };
}

// A manifest that is lost or damaged only costs the time to write every file again.
function readManifest(file: string | null): Map<string, string> {
  try {
    const stored = file && JSON.parse(readFileSync(file, 'utf8'));
    return new Map(stored?.format === FORMAT ? stored.files : []);
  } catch {
    return new Map();
  }
}
