import { existsSync } from 'node:fs';
import { isAbsolute, join, posix, resolve } from 'node:path';
import { literalPattern } from '../../../builders/protected-paths.ts';
import { matchPaths } from '../../../common/globs.ts';
import { insideOf } from '../../../common/paths.ts';
import { closest } from '../../../common/suggest.ts';
import { oneLine } from '../../../common/text.ts';
import { BYPRODUCTS } from '../../../subject/checkout/byproducts.ts';
import type { SubjectFile } from '../../../subject/subject.ts';
import { PacketError } from '../packet.ts';
import type { PatchTarget } from '../ruling.ts';

export interface FileFacts {
  files: readonly SubjectFile[];
  /** The top of the work, and where the builder stood. */
  folder: string;
  cwd: string;
  /** Paths that may be listed or left out: accounted for earlier, or no work of the builder's. */
  excused: readonly string[];
  /** Those of these paths that git ignores, and so no diff can show. */
  ignoredAmong(paths: string[]): Promise<string[]>;
}

const MOST_TARGETS = 10;

/** Drafts of the packet are no work either. */
export const isByproduct = matchPaths([...BYPRODUCTS, '**/{*[-_.],}packet{[-_.0-9]*,}.{json,yaml,yml}']);

/** Compares `files_touched` with the real change. A path that is only spelt another way is no lie. */
export async function checkFiles(listed: readonly string[], facts: FileFacts): Promise<PatchTarget[]> {
  const { files, folder, excused } = facts;
  const changed = files.flatMap(namesOf);
  const covered = new Set<string>();
  const strays: string[] = [];
  for (const entry of listed.filter((path) => path !== '')) {
    const meant = meantBy(entry, [...changed, ...excused], facts);
    for (const path of meant) covered.add(path);
    if (meant.length === 0) strays.push(spellingsOf(entry, facts)[0] ?? entry);
  }
  const unlisted = files
    .filter((file) => !namesOf(file).some((path) => covered.has(path) || excused.includes(path)))
    .filter(({ path, status }) => !(isByproduct(path) && (status === 'added' || !/packet/i.test(path))))
    .map(({ path }) => path);

  for (const stray of strays.filter((path) => !existsSync(join(folder, path)))) {
    const near = closest(
      posix.basename(stray),
      unlisted.map((path) => posix.basename(path)),
    );
    if (near)
      throw new PacketError(
        `files_touched names ${oneLine(stray)}, which does not exist.`,
        `Did you mean ${oneLine(near)}?`,
      );
  }
  const ignored = await facts.ignoredAmong(strays.filter((path) => insideOf(folder, path)));
  const unchanged = strays.filter((path) => insideOf(folder, path) && !ignored.includes(path) && !isByproduct(path));
  return [
    ...falseClaims(unlisted, 'changed, but files_touched leaves it out'),
    ...falseClaims(unchanged, 'is in files_touched, but has not changed since the phase began'),
  ];
}

/** The changed files that the plan does not allow this phase. */
export function findOutside(files: readonly SubjectFile[], allowed: readonly string[], folder: string): string[] {
  if (allowed.length === 0) return [];
  const patterns = allowed.flatMap((path) => [
    path,
    ...literalPattern(folder, path),
    ...(path.includes('/') ? [] : [`**/${path}`]),
  ]);
  const isAllowed = matchPaths(patterns.filter((pattern) => /[^./]/.test(pattern)));
  return files.flatMap(namesOf).filter((path) => !isAllowed(path) && !isByproduct(path));
}

export function namesOf({ path, oldPath }: SubjectFile): string[] {
  return oldPath ? [path, oldPath] : [path];
}

/** The paths that an entry stands for: itself, all beneath a folder, or the one file that ends so. */
export function meantBy(entry: string, paths: readonly string[], where: Pick<FileFacts, 'folder' | 'cwd'>): string[] {
  const spellings = spellingsOf(entry, where);
  const exact = paths.filter((path) => spellings.includes(path));
  if (exact.length > 0) return exact;
  const patterns = spellings.flatMap((path) => (path.includes('*') ? [path] : literalPattern(where.folder, path)));
  const beneath = paths.filter(matchPaths(patterns));
  if (beneath.length > 0 || spellings.some((path) => existsSync(join(where.folder, path)))) return beneath;
  const endings = new Set(paths.filter((path) => spellings.some((tail) => path.endsWith(`/${tail}`))));
  return endings.size === 1 ? [...endings] : [];
}

function spellingsOf(entry: string, { folder, cwd }: Pick<FileFacts, 'folder' | 'cwd'>): string[] {
  const cleaned = entry
    .replaceAll('\\', '/')
    .replace(/ (\(.*\)|[-–—] .*)$|:\d+(-\d+)?$/, '')
    .replace(/^[`'"]|[`'"]$/g, '');
  const names = [...cleaned.split(/ (?:->|=>|→) /), entry].flatMap((name) =>
    isAbsolute(name)
      ? [name]
      : [resolve(folder, name), resolve(cwd, name), resolve(folder, name.replace(/^[ab]\//, ''))],
  );
  return [...new Set(names.flatMap((name) => insideOf(folder, name) || []))];
}

function falseClaims(paths: readonly string[], problem: string): PatchTarget[] {
  const more = paths.slice(MOST_TARGETS);
  return paths.slice(0, MOST_TARGETS).map((file, index) => ({
    file,
    line: null,
    defect_class: 'falsified_packet',
    title: `${oneLine(file)} ${problem}`,
    evidence: `The real diff shows it.${index === 0 && more.length > 0 ? ` So too: ${oneLine(more.join(', '), 2000)}` : ''}`,
    place: null,
  }));
}
