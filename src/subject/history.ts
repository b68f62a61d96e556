import { digest } from '../common/hash.ts';
import { blobSizes } from '../git/blobs.ts';
import type { ObjectStore } from '../git/objects.ts';
import { fetchMissing } from '../git/partial-clone.ts';
import type { TreeChange } from '../git/trees.ts';
import { type CommitChange, diffBlobs, listCommitChanges, SUBMODULE, sidesOf } from '../git/trees.ts';
import { decodeText, isBinary, noteOn } from './content.ts';
import { parseHunks } from './hunks.ts';
import { namedOnly, SKIPPED } from './skip.ts';
import type { UnscreenedSubject } from './subject.ts';

const MOST_COMMITS = 500;
const LARGEST_FILE = 2 ** 21;
/** How many versions are compared at once, which bounds the memory. */
const BATCH = 200;

/** The versions of files that a branch's commits hold and its `final` changes do not. They are pushed all the same. */
export async function readHistory(
  store: ObjectStore,
  { base, head }: { base: string; head: string },
  final: TreeChange[],
): Promise<Required<Pick<UnscreenedSubject, 'history' | 'notes'>>> {
  const { commits, changes } = await listCommitChanges(store, `${base}..${head}`, MOST_COMMITS);
  // The change itself shows what its own versions add, and a return to the base adds nothing.
  const firsts = new Map(changes.toReversed().map(({ path, before }) => [path, before?.id]));
  const shown = new Set([...firsts.values(), ...final.map(({ after }) => after?.id)]);
  const passed = changes.filter(({ after }) => after && after.mode !== SUBMODULE && !shown.has(after.id));
  const entries = sidesOf(passed);
  const unfetched = await fetchMissing(
    store,
    [`${base}^{tree}`, ...commits.map((commit) => `${commit}^{tree}`)],
    entries,
  );
  const sizes = await blobSizes(
    store,
    [...new Set(entries.map(({ id }) => id))].filter((id) => !unfetched.has(id)),
  );
  const idOf = (side: CommitChange['after']): string | null =>
    side && (sizes.get(side.id) ?? Infinity) <= LARGEST_FILE ? side.id : null;
  const readable = passed.filter(({ after }) => idOf(after));

  const history: UnscreenedSubject['history'] = [];
  for (let start = 0; start < readable.length; start += BATCH) {
    const batch = readable.slice(start, start + BATCH);
    const patches = await diffBlobs(
      store,
      batch.map(({ before, after }) => ({ before: idOf(before), after: idOf(after) })),
    );
    for (const [index, { commit, path }] of batch.entries()) {
      const patch = patches.get(index);
      if (!patch || isBinary(path, patch)) continue;
      const file = namedOnly(path, SKIPPED.history, digest([commit, path]));
      history.push({ commit, file: { ...file, status: 'modified', hunks: parseHunks(decodeText(patch)) } });
    }
  }
  const notes =
    commits.length === MOST_COMMITS ? [`Only the newest ${MOST_COMMITS} commits are scanned for secrets.`] : [];
  const unscanned = new Set(passed.filter(({ after }) => after && unfetched.has(after.id)).map(({ path }) => path));
  notes.push(...noteOn([...unscanned], 'Earlier versions could not be fetched, and are not scanned for secrets'));
  return { history, notes };
}
