import { emptyTree } from './blobs.ts';
import type { Objects } from './objects.ts';
import { git, gitBytes, splitFields } from './run.ts';

export const SYMLINK = '120000';
export const SUBMODULE = '160000';

export interface TreeEntry {
  path: string;
  mode: string;
  id: string;
}

/** One file in two trees. A side is null where the file is absent. */
export interface TreeChange {
  path: string;
  before: TreeEntry | null;
  after: TreeEntry | null;
}

export interface CommitChange extends TreeChange {
  commit: string;
}

/** Neither a symbolic link nor a submodule. */
export function isRegularFile({ mode }: Pick<TreeEntry, 'mode'>): boolean {
  return mode.startsWith('100');
}

/** The old and the new entries of these changes. */
export function sidesOf(changes: TreeChange[]): TreeEntry[] {
  return changes.flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
}

const RAW_FLAGS = ['-r', '-z', '--raw', '--no-abbrev', '-M', '-l1000', '--ignore-submodules=none'];
// Plumbing ignores most of the user's diff settings; these pin the rest.
const PATCH_FLAGS = [
  '-p',
  '-U3',
  '--text',
  '--no-color',
  '--no-ext-diff',
  '--no-textconv',
  '--no-renames',
  '--no-prefix',
  '--indent-heuristic',
];

export async function listTree({ root, env }: Objects, tree: string): Promise<TreeEntry[]> {
  return splitFields(await git(root, ['ls-tree', '-r', '-z', '--full-tree', tree], { env })).map((line) => {
    const tab = line.indexOf('\t');
    return { path: line.slice(tab + 1), mode: line.slice(0, 6), id: line.slice(line.indexOf(' ', 7) + 1, tab) };
  });
}

/** What differs between a commit (null: nothing) and a tree, renames found. */
export async function compareTrees(store: Objects, base: string | null, tree: string): Promise<TreeChange[]> {
  return parseChanges(await diffTree(store, [base ?? emptyTree(tree), tree, '--']));
}

/** What each of the newest `limit` commits of a range changes, oldest first. Merges are left out. */
export async function listCommitChanges(
  { root, env }: Objects,
  range: string,
  limit: number,
): Promise<{ commits: string[]; changes: CommitChange[] }> {
  const order = ['--no-merges', '--topo-order', '--reverse', `-${limit}`];
  const listed = await git(root, ['rev-list', ...order, range, '--'], { env });
  const output = await diffTree({ root, env }, ['--stdin', '--root'], `${listed}\n`);
  return { commits: listed.split('\n').filter(Boolean), changes: listed ? parseChanges(output) : [] };
}

// Only exact renames can be found without the files' content, which a partial clone may be unable to fetch.
function diffTree({ root, env }: Objects, args: string[], input = ''): Promise<string> {
  const run = (...flags: string[]): Promise<string> =>
    git(root, ['diff-tree', ...RAW_FLAGS, ...flags, ...args], { env, input });
  return run().catch(() => run('-M100%'));
}

function parseChanges(output: string): CommitChange[] {
  const fields = splitFields(output).reverse();
  const changes: CommitChange[] = [];
  let commit = '';
  for (let header = fields.pop(); header; header = fields.pop()) {
    if (!header.startsWith(':')) {
      commit = header;
      continue;
    }
    const [oldMode = '', mode = '', oldId = '', id = '', status = ''] = header.slice(1).split(' ');
    const oldPath = fields.pop() ?? '';
    const path = status.startsWith('R') ? (fields.pop() ?? '') : oldPath;
    changes.push({
      commit,
      path,
      before: status === 'A' ? null : { path: oldPath, mode: oldMode, id: oldId },
      after: status === 'D' ? null : { path, mode, id },
    });
  }
  return changes;
}

/**
 * The patch between each pair of blobs, by the pair's position; none for equal blobs. The pairs are compared as
 * numbered files of two made-up trees, so that no file name, attribute or change of type has a say in the output.
 */
export async function diffBlobs(
  { root, env }: Objects,
  pairs: { before: string | null; after: string | null }[],
): Promise<Map<number, Buffer>> {
  if (pairs.every((pair) => pair.before === pair.after)) return new Map();
  const listings = (['before', 'after'] as const).map((side) =>
    pairs.map((pair, index) => (pair[side] ? `100644 blob ${pair[side]}\t${index}\n` : '')).join(''),
  );
  const made = await git(root, ['mktree', '--batch'], { env, input: `${listings.join('\n')}\n` });
  const output = await gitBytes(root, ['diff-tree', ...PATCH_FLAGS, ...made.split('\n'), '--'], { env });

  const patches = new Map<number, Buffer>();
  for (let start = 0; start < output.length; ) {
    const end = output.indexOf('\ndiff --git ', start) + 1 || output.length;
    const position = start + 'diff --git '.length;
    patches.set(Number.parseInt(output.toString('latin1', position, position + 12), 10), output.subarray(start, end));
    start = end;
  }
  return patches;
}
