import { digest } from '../../common/hash.ts';
import { isWithheld } from '../../common/secret-files.ts';
import type { Objects } from '../../git/objects.ts';
import { compareTrees, type TreeEntry } from '../../git/trees.ts';
import { decodeText } from '../../subject/content.ts';
import { isTestPath } from '../../subject/path-kinds.ts';
import { cover, MASK, scanSecrets } from '../../subject/secrets/scan.ts';
import type { Span } from '../../subject/secrets/sighting.ts';
import { LABEL, type Mask } from './record.ts';
import { type Rewritten, rewriteTree, textOf } from './rewrite.ts';

export interface Concealed extends Rewritten {
  masks: Mask[];
}

/** Puts labels for the secrets that `tree` has and the commit `since` lacks, and for all of a `withheld` file. */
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
    const spans = withheld.includes(path) ? wholeOf(text) : await findSecrets(text, path);
    const committed = spans.length > 0 ? await textOf(objects, earlier.get(path)) : '';
    return spans.filter(({ start, end }) => !committed.includes(text.slice(start, end)));
  });
}

/** Puts labels for all secrets in these files of `tree`. */
export function concealCommitted(objects: Objects, tree: string, entries: TreeEntry[]): Promise<Concealed> {
  return conceal(objects, tree, entries, 'committed', findSecrets);
}

async function conceal(
  objects: Objects,
  tree: string,
  entries: TreeEntry[],
  occasion: string,
  find: (text: string, path: string) => Promise<Span[]>,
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

async function findSecrets(text: string, path: string): Promise<Span[]> {
  // Binary, or UTF-16: no offset in what the scanner reads is one in the file.
  const isWide = text.includes('\0');
  const spans: Span[] = [];
  const { secrets } = await scanSecrets(isWide ? decodeText(Buffer.from(text, 'latin1')) : text, path, (span) => {
    spans.push(span);
    return MASK;
  });
  // A builder runs the tests, which need the keys that were made for them.
  if (isTestPath(path) && secrets.every(({ isSample }) => isSample)) return [];
  return isWithheld(path, true) || (isWide && spans.length > 0) ? wholeOf(text) : spans;
}

function wholeOf(text: string): Span[] {
  return text === '' ? [] : [{ start: 0, end: text.length }];
}
