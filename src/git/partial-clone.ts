import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { ObjectStore } from './objects.ts';
import { git, QUIET_FETCH, tryGit } from './run.ts';
import type { TreeEntry } from './trees.ts';

interface Listing {
  trees: string[];
  unfetched: ReadonlySet<string>;
}

const MOST_LISTINGS = 4;

/** Every fetch adds a pack, to the user's objects or to council's, so these hold for as long as the packs are the same. */
let recent: { packs: string; listings: Listing[] } = { packs: '', listings: [] };

/**
 * The objects of `trees`, and maybe of others, that a partial clone lacks. Any other look at one makes git ask the
 * remote, or fail without it. The trees are named by their hashes, or by those of their commits.
 */
export async function listUnfetched(
  { root, env, commonDir }: ObjectStore,
  trees: string[],
): Promise<ReadonlySet<string>> {
  const theirs = promisorPacks(join(commonDir, 'objects'));
  if (theirs.length === 0) return new Set();
  const packs = [...theirs, ...promisorPacks(env.GIT_OBJECT_DIRECTORY)].join('\n');
  if (recent.packs !== packs) recent = { packs, listings: [] };
  const known = recent.listings.find((listing) => trees.every((tree) => listing.trees.includes(tree)));
  if (known) return known.unfetched;
  const listed = await git(root, ['rev-list', '--objects', '--quiet', '--missing=print', ...trees, '--'], { env });
  const unfetched = new Set(listed.match(/(?<=^\?)\w+/gm));
  if (recent.packs === packs) recent.listings = [{ trees, unfetched }, ...recent.listings].slice(0, MOST_LISTINGS);
  return unfetched;
}

/** Fetches those `entries` of `trees` that a partial clone lacks, in one request. The set says which of them it still lacks. */
export async function fetchMissing(
  store: ObjectStore,
  trees: string[],
  entries: TreeEntry[],
): Promise<ReadonlySet<string>> {
  const { root, env } = store;
  if (entries.length === 0) return new Set();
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

function promisorPacks(objects: string | undefined): string[] {
  const folder = objects && join(objects, 'pack');
  if (!folder || !existsSync(folder)) return [];
  return readdirSync(folder)
    .flatMap((name) => (name.endsWith('.promisor') ? join(folder, name) : []))
    .sort();
}
