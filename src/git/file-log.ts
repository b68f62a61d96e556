import type { ObjectStore } from './objects.ts';
import { shallowEdge } from './revisions.ts';
import { runGit, splitFields, tryGit } from './run.ts';

/** More would not fit every system's command line, so then each commit is compared whole. */
const MOST_PATH_CHARACTERS = 20_000;
const FLAGS = ['--stdin', '--root', '-r', '-z', '--name-status', '--no-renames', '--no-notes', '--encoding=UTF-8'];
// History is not worth a request for each tree that a partial clone lacks.
const LOCAL = { GIT_LITERAL_PATHSPECS: '1', GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' };

/** The id, date and message of each commit that touched a path, newest first, among the `depth` that lead to `tip`. */
export async function logFiles(
  store: ObjectStore,
  tip: string,
  paths: readonly string[],
  depth: number,
): Promise<Map<string, string[]>> {
  const env = { ...store.env, ...LOCAL };
  const logs = new Map<string, string[]>(paths.map((path) => [path, []]));
  const listed = await tryGit(store.root, ['rev-list', '--no-merges', `-${depth}`, tip, '--'], { env });
  // The edge of a shallow clone seems to add every file.
  const edge = new Set(shallowEdge(store));
  const input = (listed?.split('\n') ?? []).flatMap((commit) => (edge.has(commit) ? [] : `${commit}\n`)).join('');
  const pathspecs = paths.join(' ').length <= MOST_PATH_CHARACTERS ? paths : [];
  const args = ['diff-tree', ...FLAGS, '--abbrev=10', '--format=%h %cs %B', '--', ...pathspecs];
  // Where git fails, what it gave until then still holds.
  const fields = splitFields((await runGit(store.root, args, { env, input })).stdout.toString());
  let commit = '';
  for (let at = 0; at < fields.length; at += 1) {
    const field = fields[at]?.trim() ?? '';
    if (field.length === 1) logs.get(fields[++at] ?? '')?.push(commit);
    else commit = field;
  }
  return logs;
}
