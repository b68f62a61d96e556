import { readBlobs } from './blobs.ts';
import { withIndexCopy } from './index-copy.ts';
import type { ObjectStore } from './objects.ts';
import { git, splitFields } from './run.ts';

/** What `linguist-vendored` or `linguist-generated` says of a file. `own`: one is turned off, and neither is on. */
export type FileOrigin = 'vendored' | 'generated' | 'own';

const PREFIX = 'linguist-';

/** The origin of those `paths` that the attribute files of `commit` speak of. */
export async function originsAt(
  store: ObjectStore,
  commit: string | null,
  paths: string[],
): Promise<Map<string, FileOrigin>> {
  if (!commit || !(await mentionsAttribute(store, commit, paths))) return new Map();
  return withIndexCopy(store, async ({ root, env }) => {
    // From a sparse index, git would fetch all that a partial clone lacks.
    const whole = ['-c', 'core.sparseCheckout=false', '-c', 'index.sparse=false'];
    await git(root, [...whole, 'read-tree', commit], { env });
    const args = [...whole, 'check-attr', '--cached', '-z', '--stdin', `${PREFIX}vendored`, `${PREFIX}generated`];
    const fields = splitFields(await git(root, args, { env, input: `${paths.join('\0')}\0` }));
    const origins = new Map<string, FileOrigin>();
    for (let at = 0; at < fields.length; at += 3) {
      const [path = '', name, value = ''] = fields.slice(at, at + 3);
      if (/^(set|true)$/.test(value)) origins.set(path, name === `${PREFIX}vendored` ? 'vendored' : 'generated');
      if (/^(unset|false)$/.test(value) && !origins.has(path)) origins.set(path, 'own');
    }
    return origins;
  });
}

// Most repositories never use them, and are spared the reading of a whole tree.
async function mentionsAttribute(store: ObjectStore, commit: string, paths: string[]): Promise<boolean> {
  const folders = new Set(
    paths.flatMap((path) => ['', ...Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index + 1))]),
  );
  const names = [...folders]
    .filter((folder) => !folder.includes('\n'))
    .map((folder) => `${commit}:${folder}.gitattributes`);
  for await (const [, bytes] of readBlobs(store, names)) if (bytes.includes(PREFIX)) return true;
  return false;
}
