import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { CouncilError } from '../common/errors.ts';
import { createPathTest, EXCEPT, literalPath } from '../common/globs.ts';
import { insideOf } from '../common/paths.ts';
import { count, oneLine } from '../common/text.ts';
import type { Folders } from '../config/folders.ts';
import { noteOn } from './content.ts';
import { withheldIn } from './skip.ts';
import type { Selection, Subject, SubjectFile, UnscreenedSubject } from './subject.ts';

const MOST_NAMED = 5;

/** Adds `--path` to a selection. Alone it narrows the branch, unless the request's words name another change. */
export function withPaths(selection: Selection | null, only: string[] | undefined): Selection | null {
  return only?.length ? { ...(selection ?? { kind: 'branch', isDefault: true }), only } : selection;
}

/** Paths as they were typed, from the top of the repository and in one spelling. None when they cover all of it. */
export function resolvePaths(typed: readonly string[], folders: Folders): string[] {
  const resolveAll = (names: string[]): string[] =>
    [...new Set(names.map((name) => resolvePath(name, folders)))].sort();
  const { within, except } = splitPaths(typed);
  const [kept, left] = [resolveAll(within), resolveAll(except)];
  if (left.includes('')) throw new CouncilError('The paths leave every file out.', 'Name a smaller part after :!.');
  return [...(kept.includes('') ? [] : kept.map(literalPath)), ...left.map((path) => EXCEPT + path)];
}

function resolvePath(name: string, { cwd, repository }: Folders): string {
  const root = realpathSync.native(repository?.root ?? cwd);
  const given = isAbsolute(name) && existsSync(name) ? realpathSync.native(name) : name;
  const path = name.trim() === '' ? null : insideOf(root, resolve(realpathSync.native(cwd), given));
  if (path !== null) return path;
  throw new CouncilError(
    `"${oneLine(name, 200)}" is not a path in the repository.`,
    'Give --path a file, a folder or a glob, such as lib or "src/**/*.ts".',
  );
}

function splitPaths(paths: readonly string[]): { within: string[]; except: string[] } {
  return {
    within: paths.filter((path) => !path.startsWith(EXCEPT)),
    except: paths.flatMap((path) => (path.startsWith(EXCEPT) ? path.slice(EXCEPT.length) : [])),
  };
}

/** The paths that name none of the files. */
export function unmatchedPaths(paths: readonly string[], names: readonly (string | null | undefined)[]): string[] {
  const { within, except } = splitPaths(paths);
  return [...within, ...except.map(literalPath)].filter((path) => {
    const matches = createPathTest([path]);
    return !names.some((name) => matches(name));
  });
}

/** As in "only lib, test" or "except docs". */
function describePaths(paths: readonly string[]): string {
  const list = (some: string[]): string => (some.length > MOST_NAMED ? count(some.length, 'path') : some.join(', '));
  const { within, except } = splitPaths(paths);
  // Paths after one that is left out only take back a part of it.
  const only = paths[0]?.startsWith(EXCEPT) ? [] : [`only ${list(within)}`];
  return [...only, ...(except.length > 0 ? [`except ${list(except)}`] : [])].join(', ');
}

/** The part of a change or patch within the paths. It says so wherever it is shown. */
export function narrow(draft: UnscreenedSubject, paths: string[]): UnscreenedSubject {
  if (paths.length === 0) return draft;
  if (draft.kind !== 'change' && draft.kind !== 'patch') {
    throw new CouncilError('Only a change or a patch can be narrowed to paths.', 'Leave --path out.');
  }
  const isWithin = createPathTest(paths);
  const keeps = ({ path, oldPath }: SubjectFile): boolean => isWithin(path, oldPath);
  const files = draft.files.filter(keeps);
  const others = draft.files.filter((file) => !keeps(file));
  const outside = others.map(({ path }) => path);
  const names = draft.files.flatMap(({ path, oldPath }) => [path, oldPath]);
  const part = describePaths(paths);
  return {
    ...draft,
    description: `${draft.description}, ${part}`,
    narrowed: { paths, whole: oneLine(draft.description), outside, withheld: withheldIn({ files: others }) },
    files,
    history: draft.history?.filter(({ file }) => keeps(file)),
    notes: [
      ...noteOn(outside, `A part of the change is reviewed and checked (${oneLine(part)}). Left out`),
      ...noteOn(unmatchedPaths(paths, names), 'No changed file is in'),
      ...draft.notes,
    ],
  };
}

/** All that a change touches, whether it is reviewed or not. */
export function touchedPaths({ kind, files, narrowed }: Subject): string[] {
  return kind === 'change' ? [...files.map(({ path }) => path), ...(narrowed?.outside ?? [])] : [];
}
