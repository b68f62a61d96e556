import { type Finding, isVerified } from '../../src/findings/finding.ts';
import type { SubjectFile } from '../../src/subject/subject.ts';
import { memo } from '../text/memo.ts';
import type { Cursor } from './cursor.ts';
import { type Item, isCited, itemsOf, type Line, NO_FINDINGS, numberOn, type Side, sideOf } from './items.ts';
import type { Layout } from './layout.ts';
import { unchangedFile } from './notes.ts';
import type { Place } from './place.ts';

/** The files of a change, then those that only a finding cites. */
export interface Contents {
  files: readonly SubjectFile[];
  paths: readonly string[];
  findingsIn: (file: SubjectFile) => readonly Finding[];
}

/** A change as it is on screen. */
export interface Reading extends Contents {
  place: Place;
  file: SubjectFile;
  items: readonly Item[];
  layout: Layout;
  cursor: Cursor;
  /** The rows of the diff that fit. */
  height: number;
}

export interface LineRange {
  side: Side;
  line: number;
  endLine: number;
}

export const contentsOf = memo((changed: readonly SubjectFile[], findings: readonly Finding[]): Contents => {
  const byPath = new Map<string, Finding[]>();
  for (const finding of findings) {
    const path = pathOf(changed, finding);
    if (path !== null && !byPath.get(path)?.push(finding)) byPath.set(path, [finding]);
  }
  const listed = new Set(changed.map(({ path }) => path));
  const files = [...changed, ...[...byPath.keys()].filter((path) => !listed.has(path)).map(unchangedFile)];
  if (files.length === 0) files.push(unchangedFile(''));
  return { files, paths: files.map(({ path }) => path), findingsIn: ({ path }) => byPath.get(path) ?? NO_FINDINGS };
});

/** The file in which a finding is shown. A fixed one has none, since its lines are those of an earlier review. */
export function pathOf(files: readonly SubjectFile[], { evidence, status, triage }: Finding): string | null {
  if (status === 'fixed' || triage.withdrawn || evidence.path === null) return null;
  return namesOf(files).get(evidence.path) ?? (isVerified(evidence) ? evidence.path : null);
}

const namesOf = memo(
  (files: readonly SubjectFile[]) =>
    new Map([
      ...files.map(({ path, oldPath }) => [oldPath ?? path, path] as const),
      ...files.map(({ path }) => [path, path] as const),
    ]),
);

export function itemsIn(
  { findingsIn }: Contents,
  { surroundings }: Pick<Place, 'surroundings'>,
  file: SubjectFile,
): Item[] {
  return itemsOf(file, findingsIn(file), surroundings.get(file.path) ?? null);
}

/** The finding under the cursor, or else one that cites its line. */
export function findingAt({ cursor, file, findingsIn }: Reading): Finding | null {
  const { item } = cursor.piece;
  if (item.kind === 'finding') return item.finding;
  return (item.kind === 'line' && findingsIn(file).find((finding) => isCited(item, finding, file))) || null;
}

/** The selected lines, or the cursor's. A range with a line of the new file in it is of the new file. */
export function rangeAt({ place, items, cursor, layout }: Reading): LineRange | null {
  const { item } = cursor.piece;
  const ends = place.anchor === null ? null : [items.findIndex(({ key }) => key === place.anchor), items.indexOf(item)];
  const chosen = ends && !ends.includes(-1) ? items.slice(Math.min(...ends), Math.max(...ends) + 1) : [item];
  const lines = chosen.filter((one): one is Line => one.kind === 'line');
  const isOld =
    layout.isSplit && place.side === 'old'
      ? lines.some(({ mark }) => mark === '-')
      : lines.every((line) => sideOf(line) === 'old');
  const side = isOld ? 'old' : 'new';
  const numbers = lines.flatMap((line) => numberOn(line, side) ?? []);
  const [line, endLine] = [numbers[0], numbers.at(-1)];
  return line === undefined || endLine === undefined ? null : { side, line, endLine };
}

export function isWithin(item: Item, { side, line, endLine }: LineRange): boolean {
  const number = item.kind === 'line' ? numberOn(item, side) : null;
  return number !== null && number >= line && number <= endLine;
}
