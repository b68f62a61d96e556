import { isSecretFile } from '../../common/secret-files.ts';
import type { Objects } from '../../git/objects.ts';
import { compareTrees, sidesOf } from '../../git/trees.ts';
import { MASK } from '../../subject/secrets/scan.ts';
import { LABEL, type MaskRecord } from './record.ts';
import { type MaskedValue, restoreTree } from './restore.ts';
import { readTexts, textOf } from './rewrite.ts';

/** Both ends of a builder's work with the values in place of their labels. */
export async function restoreEnds(
  objects: Objects,
  base: string,
  commit: string,
  values: MaskedValue[],
): Promise<[string, string]> {
  const restore = async (since: string, end: string): Promise<string> =>
    (await restoreTree(objects, since, end, values)).tree;
  return [await restore(commit, base), await restore(base, commit)];
}

/** The values that a commit holds where they were masked. No other may enter the history. */
export async function heldBy(objects: Objects, commit: string, values: MaskedValue[]): Promise<MaskedValue[]> {
  const held: MaskedValue[] = [];
  for (const path of new Set(values.map(({ path }) => path))) {
    const text = await textOf(objects, `${commit}:${path}`);
    held.push(...values.filter((mask) => mask.path === path && text.includes(mask.value)));
  }
  return held;
}

/**
 * The files of `ours` that `merged` would damage: it writes a mask that stands for no known value, or takes from a
 * credential file a value that no commit holds.
 */
export async function findDamaged(
  objects: Objects,
  [ours, merged]: [string, string],
  record: MaskRecord,
  values: MaskedValue[],
): Promise<string[]> {
  const masked = [...record.uncommitted, ...record.committed].map(({ path }) => path);
  const uncommitted = values.filter(({ label }) => record.uncommitted.some((mask) => mask.label === label));
  const changes = await compareTrees(objects, ours, merged);
  const ids = sidesOf(changes).map(({ id }) => id);
  const texts = new Map<string | undefined, string>();
  for await (const [id, text] of readTexts(objects, ids)) texts.set(id, text);
  return changes
    .filter(({ before, after }) => {
      const [path, was, is] = [before?.path ?? '', texts.get(before?.id) ?? '', texts.get(after?.id) ?? ''];
      // Findings quote the plain mask, and a builder may copy such a line.
      const marks = masked.includes(path) ? [LABEL, MASK] : [LABEL];
      const isLost = (mask: MaskedValue): boolean =>
        mask.path === path && was.includes(mask.value) && !is.includes(mask.value);
      return (
        marks.some((mark) => is.split(mark).length > was.split(mark).length) ||
        (isSecretFile(path) && uncommitted.some(isLost))
      );
    })
    .map(({ path }) => path);
}
