import type { Objects } from '../../git/objects.ts';
import { compareTrees } from '../../git/trees.ts';
import { cover, MASK } from '../../subject/secrets/scan.ts';
import { findSecretSpans, withheldAfter } from '../../subject/secrets/spans.ts';
import { rewriteTree } from './rewrite.ts';

/** Or a value that the builder replaced would not show in the patch at all. */
const CHANGED = `${MASK} (changed)`;

/** Both sides of a patch with their secrets masked. The patch's own text would hide file names and the ends of keys from the scanner. */
export async function maskSides(
  objects: Objects,
  from: string,
  to: string,
  withheld: string[],
): Promise<[string, string]> {
  const changes = await compareTrees(objects, from, to);
  const hidden = [...withheld, ...withheldAfter(changes)];
  const earlier = new Map<string, string[]>();
  const olds = changes.flatMap(({ before }) => before ?? []);
  const old = await rewriteTree(objects, from, olds, async (text, { path }) => {
    const spans = await findSecretSpans(text, path, hidden);
    if (spans.length > 0)
      earlier.set(
        path,
        spans.map(({ start, end }) => text.slice(start, end)),
      );
    return cover(text, spans);
  });
  const news = changes.flatMap(({ after }) => after ?? []);
  const now = await rewriteTree(objects, to, news, async (text, { path }) =>
    cover(text, await findSecretSpans(text, path, hidden), ({ start, end }) =>
      earlier.get(path)?.includes(text.slice(start, end)) === false ? CHANGED : MASK,
    ),
  );
  return [old.tree, now.tree];
}
