import { digest } from '../../common/hash.ts';
import type { Objects } from '../../git/objects.ts';
import { compareTrees, type TreeEntry } from '../../git/trees.ts';
import { cover } from '../../subject/secrets/scan.ts';
import type { TextRange } from '../../subject/secrets/sighting.ts';
import { findSecretSpans } from '../../subject/secrets/spans.ts';
import { LABEL, type Mask } from './record.ts';
import { type Rewritten, rewriteTree, textOf } from './rewrite.ts';

export interface Concealed extends Rewritten {
  masks: Mask[];
}

/** Puts labels for the secrets that `tree` has and the commit `since` lacks. */
export async function concealUncommitted(
  objects: Objects,
  since: string | null,
  tree: string,
  withheld: string[] = [],
): Promise<Concealed> {
  const changes = await compareTrees(objects, since, tree);
  const earlier = new Map(changes.map(({ path, before }) => [path, before?.id]));
  const entries = changes.flatMap(({ after }) => after ?? []);
  return conceal(objects, tree, entries, `since ${since}`, async (text, path) => {
    const spans = await findSecretSpans(text, path, withheld);
    const committed = spans.length > 0 ? await textOf(objects, earlier.get(path)) : '';
    return spans.filter(({ start, end }) => !committed.includes(text.slice(start, end)));
  });
}

/** Puts labels for all secrets in these files of `tree`. */
export function concealCommitted(
  objects: Objects,
  tree: string,
  entries: TreeEntry[],
  withheld: string[],
): Promise<Concealed> {
  return conceal(objects, tree, entries, 'committed', (text, path) => findSecretSpans(text, path, withheld));
}

async function conceal(
  objects: Objects,
  tree: string,
  entries: TreeEntry[],
  occasion: string,
  find: (text: string, path: string) => Promise<TextRange[]>,
): Promise<Concealed> {
  const masks: Mask[] = [];
  const labels = new Map<string, string>();
  const rewritten = await rewriteTree(objects, tree, entries, async (text, { path, id }) =>
    cover(text, await find(text, path), ({ start, end }) => {
      const value = text.slice(start, end);
      if (value.search(LABEL) >= 0) return value;
      // Made from the place, since a digest of the value would confirm a guess.
      const label = labels.get(value) ?? `[MASKED-${digest([occasion, path, start]).slice(0, 8)}]`;
      labels.set(value, label);
      masks.push({ label, path, blob: id, start, end });
      return label;
    }),
  );
  return { ...rewritten, masks };
}
