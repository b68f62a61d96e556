import { lstat } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { sep } from 'node:path';
import pLimit from 'p-limit';
import { isBlob } from './blobs.ts';
import { findFilters } from './filters.ts';
import type { ObjectStore } from './objects.ts';
import { git, gitBytes, splitFields } from './run.ts';

/** A path of the checkout that differs from the index. */
export interface DirtyPath {
  path: string;
  /** The name's own bytes, which need not be UTF-8. */
  bytes: Buffer;
  /** A file that `git add -N` only announced is untracked. */
  state: 'untracked' | 'deleted' | 'modified' | 'conflicted';
  /** The blob in the index, where only the content may differ. */
  indexed?: string;
  /** What the file's clean filter makes of it; null when the filter could not be run. */
  cleaned?: Buffer | null;
}

/** Git runs no filter here, so a filtered file is listed when it was only touched. `applyFilters` tells. */
export async function listDirty({ root, env }: ObjectStore): Promise<DirtyPath[]> {
  const flags = ['--porcelain=v2', '-z', '--untracked-files=all', '--no-renames', '--ignore-submodules=dirty'];
  return splitFields((await gitBytes(root, ['status', ...flags], { env })).toString('latin1')).flatMap(parseEntry);
}

/** Adds what clean filters make of the files, and drops those that are then as the index has them. */
export async function applyFilters(store: ObjectStore, dirty: DirtyPath[]): Promise<DirtyPath[]> {
  const filters = await findFilters(
    store,
    dirty.map(({ bytes }) => bytes),
  );
  if (!filters.some(Boolean)) return dirty;
  const entries = await pLimit(availableParallelism()).map(dirty, async (entry, index): Promise<DirtyPath[]> => {
    const [filter, file] = [filters[index], fileIn(store.root, entry.bytes)];
    if (!filter || entry.state === 'deleted' || !(await lstat(file).catch(() => null))?.isFile()) return [entry];
    const cleaned = await filter(file, entry.path);
    return cleaned && (await isAsIndexed(store, entry, cleaned)) ? [] : [{ ...entry, cleaned }];
  });
  return entries.flat();
}

async function isAsIndexed({ root, env }: ObjectStore, { path, indexed }: DirtyPath, input: Buffer): Promise<boolean> {
  if (!indexed) return false;
  if (!input.includes('\r\n')) return isBlob(input, indexed);
  // Git may convert the line ends.
  return (await git(root, ['hash-object', '--stdin', `--path=${path}`], { env, input })) === indexed;
}

/** A file's full name, as bytes. */
export function fileIn(folder: string, name: Buffer): Buffer {
  return Buffer.concat([Buffer.from(folder + sep), name]);
}

function parseEntry(line: string): DirtyPath[] {
  const fields = line.split(' ');
  const named = (first: number, state: DirtyPath['state']): DirtyPath => {
    const bytes = Buffer.from(fields.slice(first).join(' '), 'latin1');
    return { path: bytes.toString(), bytes, state };
  };
  const [kind, code = '', , , indexMode, mode, , indexed] = fields;
  if (kind === '?') return [named(1, 'untracked')];
  if (kind === 'u') return [named(10, 'conflicted')];
  if (kind !== '1' || code[1] === '.') return [];
  if (code[1] === 'A') return [named(8, 'untracked')];
  if (code[1] === 'D') return [named(8, 'deleted')];
  return [{ ...named(8, 'modified'), ...(mode === indexMode && { indexed }) }];
}
