import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Folders } from '../../config/folders.ts';
import { keptObjectFolder, openObjects } from '../../git/objects.ts';
import { git } from '../../git/run.ts';
import { namesIn, readText, unlessAbsent, writeError } from '../files.ts';
import { pathsOf } from '../runs.ts';

const OBJECT_ID = /\b[0-9a-f]{40}(?:[0-9a-f]{24})?\b/g;
// A council freezes its subject before its run is stored. Git renews the time of an object that it would write again.
const GRACE_MS = 3_600_000;

/** The files of frozen work that none of the `kept` runs needs. */
export async function unneededObjects(folders: Folders, kept: readonly string[], now: number): Promise<string[]> {
  const files = looseObjects(keptObjectFolder(folders.stateFolder));
  if (!folders.repository || files.size === 0) return [];
  // Any id in a log counts, so that no workflow has to declare which of its events name a tree.
  const roots = new Set(kept.flatMap((run) => idsIn(pathsOf(folders, run).folder).filter((id) => files.has(id))));
  const { root, env } = openObjects(folders.repository, folders.stateFolder);
  const args = ['rev-list', '--objects', '--no-object-names', '--no-walk', '--missing=allow-any', '--ignore-missing'];
  const input = [...roots].map((id) => `${id}\n`).join('');
  const needed = new Set(roots.size > 0 ? (await git(root, [...args, '--stdin'], { env, input })).split('\n') : []);
  const isOld = (file: string): boolean => (unlessAbsent(() => statSync(file).mtimeMs) ?? now) < now - GRACE_MS;
  return [...files].flatMap(([id, file]) => (!needed.has(id) && isOld(file) ? file : []));
}

export function removeObjects(folders: Folders, files: readonly string[]): void {
  try {
    for (const file of files) rmSync(file, { force: true });
  } catch (error) {
    throw writeError(error, keptObjectFolder(folders.stateFolder));
  }
}

function looseObjects(folder: string): Map<string, string> {
  const fans = namesIn(folder).filter((name) => /^[0-9a-f]{2}$/.test(name));
  return new Map(
    fans.flatMap((fan) => namesIn(join(folder, fan)).map((rest) => [fan + rest, join(folder, fan, rest)])),
  );
}

function idsIn(runFolder: string): string[] {
  const logs = namesIn(runFolder).filter((name) => name.endsWith('.jsonl'));
  return logs.flatMap((name) => readText(join(runFolder, name))?.match(OBJECT_ID) ?? []);
}
