import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CouncilError } from '../common/errors.ts';
import { count } from '../common/text.ts';
import type { ObjectStore } from '../git/objects.ts';
import { fetchMissing, listUnfetched } from '../git/partial-clone.ts';
import { listTree } from '../git/trees.ts';
import { foldersOf, noteOn } from './content.ts';

/** Fetches the tree's versions of the files that a partial clone has checked out. Gives the paths that it still lacks. */
export async function fetchSurroundings(store: ObjectStore, tree: string): Promise<string[]> {
  const unfetched = await listUnfetched(store, [tree]);
  if (unfetched.size === 0) return [];
  const absent = (await listTree(store, tree)).filter(({ id }) => unfetched.has(id));
  const wanted = absent.filter(({ path }) => existsSync(join(store.root, path)));
  const left = wanted.length > 0 ? await fetchMissing(store, [tree], wanted) : unfetched;
  return absent.filter(({ id }) => left.has(id)).map(({ path }) => path);
}

export function noteUnfetched(paths: string[]): string[] {
  const note = `This partial clone has not fetched ${count(paths.length, 'file')}, so their code exists but is out of view`;
  return noteOn(foldersOf(paths), note);
}

/** For a builder, whose commits would otherwise delete what its worktree lacks. */
export async function fetchWhole(store: ObjectStore, tree: string): Promise<void> {
  // A tree that is gone is reported by whoever reads it.
  if ((await listUnfetched(store, [tree]).catch(() => new Set())).size === 0) return;
  const entries = await listTree(store, tree);
  const left = await fetchMissing(store, [tree], entries);
  const lacking = entries.filter(({ id }) => left.has(id)).length;
  if (lacking === 0) return;
  throw new CouncilError(
    `A builder needs every file, and this partial clone could not fetch ${count(lacking, 'file')}.`,
    'Run again with its remote in reach.',
  );
}
