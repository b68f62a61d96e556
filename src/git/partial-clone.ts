import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { ObjectStore } from './objects.ts';
import { git, QUIET_FETCH, tryGit } from './run.ts';
import type { TreeEntry } from './trees.ts';

/** The objects of `trees` that a partial clone lacks. Any other look at one makes git ask the remote, or fail without it. */
export async function listUnfetched({ root, env, commonDir }: ObjectStore, trees: string[]): Promise<Set<string>> {
  const packs = join(commonDir, 'objects', 'pack');
  if (!existsSync(packs) || !readdirSync(packs).some((name) => name.endsWith('.promisor'))) return new Set();
  const listed = await git(root, ['rev-list', '--objects', '--quiet', '--missing=print', ...trees, '--'], { env });
  return new Set(listed.match(/(?<=^\?)\w+/gm));
}

/** Fetches those `entries` of `trees` that a partial clone lacks, in one request. Gives the objects that it still lacks. */
export async function fetchMissing(store: ObjectStore, trees: string[], entries: TreeEntry[]): Promise<Set<string>> {
  const { root, env } = store;
  const unfetched = await listUnfetched(store, trees);
  const input = entries.flatMap(({ id }) => (unfetched.has(id) ? `${id}\n` : [])).join('');
  if (!input) return unfetched;
  const promisors = await tryGit(root, ['config', '--get-regexp', '^remote\\..*\\.promisor$']);
  const remote = /^remote\.(.+)\.promisor/.exec(promisors ?? '')?.[1];
  if (!remote) return unfetched;
  // Negotiation would offer commits that hold these blobs, and the server would leave them out.
  const plainly = ['-c', 'fetch.negotiationAlgorithm=noop'];
  await tryGit(root, [...plainly, ...QUIET_FETCH, '--filter=blob:none', '--stdin', '--', remote], { env, input });
  return listUnfetched(store, trees);
}
