import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { count, oneLine } from '../../common/text.ts';
import type { Config } from '../../config/config.ts';
import { maskFile } from '../secrets/scan.ts';
import { covers, type Guideline, type GuidelineScope } from './guideline.ts';
import { findImports } from './imports.ts';
import { type GuidelineSource, type GuidelineText, readSource } from './source.ts';

/** A file that is asked for. Its absence is noted if it is `expected`. */
interface Wanted {
  path: string;
  scope: GuidelineScope | null;
  expected: boolean;
}

const USUAL_FILES = ['AGENTS.md', 'CLAUDE.md'];
const MOST_FILES = 100;
/** Imports of imports, as far as Claude follows them. */
const MOST_HOPS = 5;

/** The house rules for `paths`, the general ones first, with what they import. What is left out is added to `notes`. */
export async function readGuidelines(
  source: GuidelineSource,
  config: Pick<Config, 'guidelines' | 'guidelines_for'>,
  paths: readonly string[],
  notes: string[] = [],
): Promise<Guideline[]> {
  const named = config.guidelines?.map((path) => posix.normalize(path.replaceAll('\\', '/')));
  const top = named ?? USUAL_FILES;
  const folders = named?.length === 0 ? [] : foldersAbove(paths);
  const readings = await readSource(source, [...top, ...folders.flatMap(usualFilesIn)], top);
  const usualIn = (folder: string): string[] =>
    usualFilesIn(folder)
      .filter((path) => saysSomething(readings.get(path)))
      .slice(0, 1);
  const ofGlobs = Object.entries(config.guidelines_for)
    .map(([glob, text]) => ({ scope: { glob }, text }))
    .filter(({ scope }) => covers(scope, paths));

  const found = new Map<string, Guideline>();
  const leftOut = new Set<string>();
  let wanted: Wanted[] = [
    ...(named ?? usualIn('.')).map((path) => ({ path, scope: null, expected: true })),
    ...folders.flatMap((folder) => usualIn(folder).map((path) => ({ path, scope: { folder }, expected: true }))),
  ];
  let next = ofGlobs.flatMap(({ text, scope }) => importsOf(text, '.', scope));
  for (let hop = 0; wanted.length + next.length > 0; hop += 1) {
    for (const { path, scope, expected } of wanted) {
      const reading = readings.get(path);
      if (!reading) {
        if (expected)
          leftOut.add(`${path} is not a file ${source.revision ? 'in the base revision' : 'of the project'}.`);
      } else if ('refusal' in reading) leftOut.add(reading.refusal);
      else if (!found.has(path) && hop > MOST_HOPS) leftOut.add(`${path} is more than ${MOST_HOPS} imports away.`);
      else if (!found.has(path) && found.size === MOST_FILES) leftOut.add(`all after ${count(MOST_FILES, 'file')}.`);
      else if (include(found, path, reading.text, scope))
        next.push(...importsOf(reading.text, posix.dirname(path), scope));
    }
    [wanted, next] = [next, []];
    const unread = wanted.map(({ path }) => path).filter((path) => !readings.has(path));
    for (const [path, reading] of await readSource(source, unread)) readings.set(path, reading);
  }
  notes.push(...Array.from(leftOut, (reason) => `Guidelines left out: ${oneLine(reason, 400)}`));

  const all = [
    ...found.values(),
    ...ofGlobs.map(({ text, scope }) => ({ path: 'the configuration', text, scopes: [scope] })),
  ];
  return Promise.all(
    all
      .filter(({ text }) => text.trim())
      .sort((a, b) => Number('scopes' in a) - Number('scopes' in b))
      .map(async (guideline) => ({ ...guideline, text: await maskFile(guideline.text, guideline.path) })),
  );
}

/** Every folder that holds one of these paths, but for the top. A folder comes before those in it. */
function foldersAbove(paths: readonly string[]): string[] {
  const folders = paths
    .filter((path) => !/^(\.\.|[a-z]:|~)?[/\\]|\p{Cc}|(^|\/)\.git\//iu.test(path))
    .flatMap((path) => Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index)));
  return [...new Set(folders)].sort();
}

function usualFilesIn(folder: string): string[] {
  return USUAL_FILES.map((name) => posix.join(folder, name));
}

function saysSomething(reading: GuidelineText | undefined): boolean {
  return reading !== undefined && ('refusal' in reading || reading.text.trim() !== '');
}

function importsOf(text: string, folder: string, scope: GuidelineScope | null): Wanted[] {
  return findImports(text, folder).map(({ path, isSurelyFile }) => ({ path, scope, expected: isSurelyFile }));
}

/** A file is sent once, however many ask for it. False when it applied there already, which ends a circle of imports. */
function include(found: Map<string, Guideline>, path: string, text: string, scope: GuidelineScope | null): boolean {
  const scopes = found.has(path) ? found.get(path)?.scopes : [];
  if (!scopes || scopes.some((known) => isDeepStrictEqual(known, scope))) return false;
  found.set(path, { path, text, ...(scope && { scopes: [...scopes, scope] }) });
  return true;
}
