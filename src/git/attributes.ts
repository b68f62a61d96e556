import { readBlobs } from './blobs.ts';
import { withIndexCopy } from './index-copy.ts';
import type { ObjectStore } from './objects.ts';
import { git, splitFields } from './run.ts';

const ATTRIBUTE = 'linguist-generated';

/** Those of `paths` that the attribute files of `commit` mark as generated. */
export async function generatedAt(store: ObjectStore, commit: string | null, paths: string[]): Promise<Set<string>> {
  if (!commit || !(await mentionsAttribute(store, commit, paths))) return new Set();
  return withIndexCopy(store, async ({ root, env }) => {
    await git(root, ['read-tree', commit], { env });
    const input = `${paths.join('\0')}\0`;
    const fields = splitFields(await git(root, ['check-attr', '--cached', '-z', '--stdin', ATTRIBUTE], { env, input }));
    return new Set(fields.filter((_, index) => index % 3 === 0 && /^(set|true)$/.test(fields[index + 2] ?? '')));
  });
}

// Most repositories never use it, and are spared the reading of a whole tree.
async function mentionsAttribute(store: ObjectStore, commit: string, paths: string[]): Promise<boolean> {
  const folders = new Set(
    paths.flatMap((path) => ['', ...Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index + 1))]),
  );
  const names = [...folders]
    .filter((folder) => !folder.includes('\n'))
    .map((folder) => `${commit}:${folder}.gitattributes`);
  for await (const [, bytes] of readBlobs(store, names)) if (bytes.includes(ATTRIBUTE)) return true;
  return false;
}
