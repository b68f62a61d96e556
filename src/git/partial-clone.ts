import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { ObjectStore } from './objects.ts';
import { git, QUIET_FETCH, tryGit } from './run.ts';
import type { TreeEntry } from './trees.ts';

/** Fetches at once those `entries` of `trees` that a partial clone lacks. Git would make a request for each. */
export async function fetchMissing(store: ObjectStore, trees: string[], entries: TreeEntry[]): Promise<void> {
  const { root, env, commonDir } = store;
  const packs = join(commonDir, 'objects', 'pack');
  if (!existsSync(packs) || !readdirSync(packs).some((name) => name.endsWith('.promisor'))) return;
  const [objects, promisors] = await Promise.all([
    git(root, ['rev-list', '--objects', '--no-object-names', '--missing=print', ...trees, '--'], { env }),
    tryGit(root, ['config', '--get-regexp', '^remote\\..*\\.promisor$']),
  ]);
  const listed = new Set(objects.split('\n'));
  const input = entries.flatMap(({ id }) => (listed.has(`?${id}`) ? `${id}\n` : [])).join('');
  const remote = /^remote\.(.+)\.promisor/.exec(promisors ?? '')?.[1];
  if (!input || !remote) return;
  // Negotiation would offer commits that hold these blobs, and the server would leave them out.
  const plainly = ['-c', 'fetch.negotiationAlgorithm=noop'];
  await tryGit(root, [...plainly, ...QUIET_FETCH, '--filter=blob:none', '--stdin', '--', remote], { env, input });
}
